package host

import (
	"slices"
	"strings"

	"bide/internal/apitypes"
	"bide/internal/entry/cli/screen"
)

// setUp gathers what a server's workflows still need, so that a first start says each thing once.
type setUp struct {
	workflows []string
	apitypes.Unset
}

// take notes what an applied workflow needs, and returns its other warnings.
func (s *setUp) take(applied apitypes.Applied) []string {
	taken := len(applied.Unset.Warnings())
	if taken > 0 {
		s.workflows = append(s.workflows, applied.Name)
		s.Secrets = append(s.Secrets, applied.Unset.Secrets...)
		s.Vars = append(s.Vars, applied.Unset.Vars...)
		s.Mail = s.Mail || applied.Unset.Mail
	}
	return applied.Warnings[taken:]
}

func (s *setUp) warn(notes *screen.Stream) {
	list := func(names []string) string {
		return strings.Join(slices.Compact(slices.Sorted(slices.Values(names))), ", ")
	}
	if len(s.workflows) > 0 {
		notes.Linef("warning: not yet set up for %s:", list(s.workflows))
	}
	if len(s.Vars) > 0 {
		notes.Linef("  vars (bide vars set NAME VALUE): %s", list(s.Vars))
	}
	if len(s.Secrets) > 0 {
		notes.Linef("  secrets (bide secrets set NAME): %s", list(s.Secrets))
	}
	if s.Mail {
		notes.Linef("  mail (in the environment): BIDE_SMTP_URL, BIDE_MAIL_FROM")
	}
}
