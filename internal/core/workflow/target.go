package workflow

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"bide/internal/base/document"
	"bide/internal/base/expression"
)

// Target is a function, queue, topic or bus of AWS.
type Target struct {
	// Service is as in an ARN: lambda, sqs, sns or events.
	Service string
	// Partition, Region and Account are empty where the step leaves them to the installation.
	Partition, Region, Account string
	// Name may end in a function's version or alias.
	Name string
	// Trusted says that the author wrote it, and no run's data.
	Trusted bool

	shown string
}

// ARN returns the ARN of a target that has all its parts.
func (t Target) ARN() string {
	return strings.Join([]string{"arn", t.Partition, t.Service, t.Region, t.Account, targetForms[t.Service].prefix + t.Name}, ":")
}

// IsFIFO says whether a queue or topic keeps order and drops duplicates.
func (t Target) IsFIFO() bool { return strings.HasSuffix(t.Name, ".fifo") }

const regionForm = `[a-z]+(?:-[a-z]+)+-[0-9]+`

var (
	arnPattern      = regexp.MustCompile(`^arn:(aws[a-z-]*):([a-z]+):(` + regionForm + `):([0-9]{12}):(.+)$`)
	queueURLPattern = regexp.MustCompile(`^https?://([^/]+)/([0-9]{12})/([^/]+)/?$`)
	hostRegion      = regexp.MustCompile(`(?:^|\.)(` + regionForm + `)\.`)
)

var targetForms = map[string]struct {
	// prefix stands before the name in an ARN.
	prefix string
	name   *regexp.Regexp
	rule   string
}{
	"lambda": {"function:", regexp.MustCompile(`^[\w-]{1,64}(:[\w$.-]{1,128})?$`),
		"a function's name or ARN, such as resize, resize:live or arn:aws:lambda:eu-west-1:123456789012:function:resize"},
	"sqs": {"", regexp.MustCompile(`^([\w-]{1,80}|[\w-]{1,75}\.fifo)$`),
		"a queue's name, URL or ARN, such as orders or arn:aws:sqs:eu-west-1:123456789012:orders"},
	"sns": {"", regexp.MustCompile(`^([\w-]{1,256}|[\w-]{1,251}\.fifo)$`),
		"a topic's name or ARN, such as alerts or arn:aws:sns:eu-west-1:123456789012:alerts"},
	"events": {"event-bus/", regexp.MustCompile(`^[\w.-]{1,256}$`),
		"a bus's name or ARN, such as default or arn:aws:events:eu-west-1:123456789012:event-bus/orders"},
}

// ParseTarget reads a name, an ARN or a queue's URL. Its error does not quote the text.
func ParseTarget(service, text string) (Target, error) {
	text = strings.TrimSpace(text)
	form := targetForms[service]
	t := Target{Service: service, Name: text, shown: text}
	if parts := arnPattern.FindStringSubmatch(text); parts != nil && parts[2] == service && strings.HasPrefix(parts[5], form.prefix) {
		t.Partition = parts[1]
		t.Region = parts[3]
		t.Account = parts[4]
		t.Name = strings.TrimPrefix(parts[5], form.prefix)
	} else if parts := queueURLPattern.FindStringSubmatch(text); parts != nil && service == "sqs" {
		t.Region = regionOf(strings.ToLower(parts[1]))
		t.Account = parts[2]
		t.Name = parts[3]
	}
	if !form.name.MatchString(t.Name) {
		return Target{}, errors.New("it is not " + form.rule)
	}
	return t, nil
}

// regionOf is all that counts of a queue URL's host: the request goes to SQS, whatever it names.
func regionOf(host string) string {
	if parts := hostRegion.FindStringSubmatch(host); parts != nil {
		return parts[1]
	}
	if host == "queue.amazonaws.com" {
		return "us-east-1"
	}
	return ""
}

// target compiles a field that names a target of the service.
func (s *scope) target(n document.Node, service string) *Field[Target] {
	trusted := false
	f := field(s, n, func(text string) (Target, error) {
		t, err := ParseTarget(service, text)
		t.Trusted = trusted
		return t, err
	})
	trusted = f != nil && authored(f.template)
	return f
}

// authored says whether t depends only on what the author and the operator wrote.
func authored(t *expression.Template) bool {
	return !slices.ContainsFunc(t.Reads(), func(r expression.Read) bool { return r.Root != "vars" && r.Root != "secrets" })
}
