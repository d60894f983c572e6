package service

import (
	"context"
	"fmt"

	"bide/internal/core/workflow"
)

// Unset is what a workflow uses and the operator has yet to set up.
type Unset struct {
	Secrets, Vars []string
	Mail          bool
}

func (s *Service) unset(ctx context.Context, w *workflow.Workflow) (Unset, error) {
	installed, err := s.installed(ctx)
	if err != nil {
		return Unset{}, err
	}
	return UnsetIn(w, installed.secrets, installed.vars, s.config.SendsMail), nil
}

// UnsetIn returns what an installation with these secrets and vars lacks for the workflow.
func UnsetIn(w *workflow.Workflow, secrets, vars map[string]string, sendsMail bool) Unset {
	return Unset{Secrets: absent(w.Uses.Secrets, secrets), Vars: absent(w.Uses.Vars, vars), Mail: w.Uses.Mail && !sendsMail}
}

func absent(names []string, values map[string]string) (lacking []string) {
	for _, name := range names {
		if _, set := values[name]; !set {
			lacking = append(lacking, name)
		}
	}
	return lacking
}

// Warnings says of each thing how to set it on a server.
func (u Unset) Warnings() (warnings []string) {
	for _, name := range u.Secrets {
		warnings = append(warnings, fmt.Sprintf("secret %s is not set; set it with: bide secrets set %[1]s", name))
	}
	for _, name := range u.Vars {
		warnings = append(warnings, fmt.Sprintf("var %s is not set; set it with: bide vars set %[1]s VALUE", name))
	}
	if u.Mail {
		warnings = append(warnings, "it sends mail, which is not set up; set BIDE_MAIL_FROM, and locally BIDE_SMTP_URL")
	}
	return warnings
}
