package local

import (
	"fmt"
	"net/url"
	"strings"
	"unicode"
)

// Settings is what the environment says of an installation.
type Settings struct {
	Secrets, Vars map[string]string
	// PublicURL is where callers reach it.
	PublicURL string
	// AllowHosts may be private although a run's data or a redirect names them.
	AllowHosts []string
	// AllowedTargets are the ARNs that a run's data may name.
	AllowedTargets []string
	// SMTPURL may hold a password.
	SMTPURL, MailFrom string
}

// SendsMail says whether mail is set up.
func (s Settings) SendsMail() bool { return s.SMTPURL != "" && s.MailFrom != "" }

// ReadSettings reads the BIDE_ variables of an environment, given as os.Environ gives it.
func ReadSettings(environ []string) (Settings, error) {
	s := Settings{Secrets: map[string]string{}, Vars: map[string]string{}}
	for _, entry := range environ {
		key, text, _ := strings.Cut(entry, "=")
		if name, is := strings.CutPrefix(key, "BIDE_SECRET_"); is {
			s.Secrets[name] = text
		}
		if name, is := strings.CutPrefix(key, "BIDE_VAR_"); is {
			s.Vars[name] = text
		}
		switch key {
		case "BIDE_PUBLIC_URL":
			s.PublicURL = strings.TrimSpace(text)
		case "BIDE_SMTP_URL":
			s.SMTPURL = text
		case "BIDE_MAIL_FROM":
			s.MailFrom = text
		case "BIDE_ALLOW_HOSTS":
			s.AllowHosts = splitList(text)
		case "BIDE_ALLOWED_TARGETS":
			s.AllowedTargets = splitList(text)
		}
	}
	if s.PublicURL == "" {
		return s, nil
	}
	return s, CheckBaseURL("BIDE_PUBLIC_URL", s.PublicURL)
}

func splitList(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

// CheckBaseURL checks the address of an installation, which the named variable holds.
func CheckBaseURL(variable, text string) error {
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Host == "" || u.User != nil || strings.ContainsAny(text, "?#") {
		return fmt.Errorf("%s must be an http or https address with no password or query, such as https://bide.example.com", variable)
	}
	return nil
}
