package workflow

import (
	"errors"
	"fmt"
	"net/mail"
	"regexp"
	"strings"

	"golang.org/x/net/idna"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/value"
)

const (
	// maxRecipients is SES's limit, which holds for SMTP too so that a workflow runs alike on both.
	maxRecipients = 50
	// maxAddress is SMTP's limit. For a name it keeps a header's line within its own.
	maxAddress = 254
)

// These errors do not quote the text, since an address is personal and may be a secret.
var (
	errNoAddress     = errors.New("it is not a mail address such as ada@example.com or Ada <ada@example.com>, or several with commas between them")
	errManyAddresses = errors.New("text with data piped in may hold only one address; for several, use a list")
)

var namedAddress = regexp.MustCompile(`^(.*)<([^<>]+)>$`)

// addressField is to, cc, bcc or reply_to: an entry or a list of them, each giving text or a list of text.
type addressField struct {
	name    string
	entries []*expression.Template
}

func (s *scope) addresses(n document.Node) addressField {
	f := addressField{name: lastKey(n.Name)}
	for _, item := range n.OneOrMany() {
		entry := s.template(item)
		if entry == nil {
			continue
		}
		if _, plain := entry.Literal(); plain {
			document.Parsed(item, func(text string) ([]*mail.Address, error) { return parseEntry(text, manyAddresses) })
		}
		f.entries = append(f.entries, entry)
	}
	return f
}

// get returns the addresses, and notes in shown the text that they came from.
func (f addressField) get(s expression.Scope, shown map[string]any) ([]*mail.Address, error) {
	var all []*mail.Address
	var texts []any
	for _, entry := range f.entries {
		items, err := pipedList(s, entry)
		if err != nil {
			return nil, err
		}
		allowed := oneAddress
		if authored(entry) {
			allowed = manyAddresses
		}
		for _, item := range items {
			text, isText := item.(string)
			if !isText {
				return nil, fmt.Errorf("%s must be text or a list of text, but holds %s", f.name, value.Kind(item))
			}
			addresses, err := parseEntry(text, allowed)
			if err != nil {
				return nil, fmt.Errorf("%s: %w", f.name, err)
			}
			all = append(all, addresses...)
			if len(all) > maxRecipients {
				return nil, limitError(fmt.Sprintf("%s has more addresses than the limit of %d", f.name, maxRecipients))
			}
			if len(addresses) > 0 {
				texts = append(texts, text)
				shown[f.name] = texts
			}
		}
	}
	return all, nil
}

// pipedList evaluates t, and takes a lone value as a list of one.
func pipedList(s expression.Scope, t *expression.Template) ([]any, error) {
	v, err := t.Value(s)
	if err == nil && v == nil {
		_, err = t.Text(s) // for its error, which names the path
	}
	if list, isList := v.([]any); isList {
		return list, err
	}
	return []any{v}, err
}

// addressCount says how many addresses one text may hold. Commas add recipients only in text that no run's data went into.
type addressCount int

const (
	oneAddress addressCount = iota
	manyAddresses
)

// parseEntry reads no address from empty text.
func parseEntry(text string, allowed addressCount) ([]*mail.Address, error) {
	if allowed == manyAddresses {
		text = strings.Join(strings.Fields(text), " ") // An author may wrap a long list.
	}
	text, err := line(maxRecipients * maxAddress)(text)
	if err != nil || text == "" {
		return nil, err
	}
	addresses, err := mail.ParseAddressList(text)
	if err != nil {
		addresses = withUnquotedName(text)
	}
	if len(addresses) == 0 {
		return nil, errNoAddress
	}
	if len(addresses) > 1 && allowed == oneAddress {
		return nil, errManyAddresses
	}
	for _, address := range addresses {
		if !makeSendable(address) {
			return nil, errNoAddress
		}
	}
	return addresses, nil
}

// withUnquotedName reads `Lovelace, Ada <ada@example.com>`, as a piped name gives it.
func withUnquotedName(text string) []*mail.Address {
	parts := namedAddress.FindStringSubmatch(text)
	// A name with an address and more in it is a mistyped list, whose other members must not be dropped.
	if parts == nil || strings.Contains(parts[1], "@") && len(strings.FieldsFunc(parts[1], isListSeparator)) > 1 {
		return nil
	}
	address, err := mail.ParseAddress(parts[2])
	if err != nil {
		return nil
	}
	address.Name = parts[1]
	return []*mail.Address{address}
}

func isListSeparator(r rune) bool { return r == ',' || r == ';' || r == ' ' }

// makeSendable spells an international domain in ASCII, which every server takes, and checks the lengths.
func makeSendable(address *mail.Address) bool {
	at := strings.LastIndexByte(address.Address, '@') + 1
	if domain, err := idna.Lookup.ToASCII(address.Address[at:]); err == nil {
		address.Address = address.Address[:at] + domain
	}
	address.Name = strings.Join(strings.Fields(address.Name), " ")
	return len(address.Address) <= maxAddress && len(address.Name) <= maxAddress
}

// ParseAddresses reads the mail addresses that an author or operator wrote, with commas between them.
// Its error does not quote the text.
func ParseAddresses(text string) ([]*mail.Address, error) {
	addresses, err := parseEntry(text, manyAddresses)
	if err == nil && len(addresses) == 0 {
		err = errNoAddress
	}
	return addresses, err
}
