package apitypes

import (
	"fmt"

	"bide/internal/apitypes/refuse"
	"bide/internal/core/workflow"
)

// ApplyOptions says how a document is to be stored. Of them, only DryRun applies to a calendar.
type ApplyOptions struct {
	// Held is the choice for held runs, where the change needs one.
	Held Choice
	// IfVersion, unless zero, is the version that the caller edited.
	IfVersion int
	// IfNew refuses to replace a workflow that has the same name.
	IfNew bool
	// FromFile marks `bide apply`, which does not overwrite edits made elsewhere unless Force is set.
	FromFile, Force bool
	DryRun          bool
}

// Applied is what storing a workflow did, or would do.
type Applied struct {
	Workflow
	// Result is created, updated or unchanged.
	Result   string   `json:"result"`
	Diff     string   `json:"diff,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Unset is the cause of the first of the Warnings.
	Unset Unset `json:"-"`
}

// EditedError is the refusal to overwrite an edit that was made elsewhere. It is an ErrRefused.
type EditedError struct {
	Name string
	// Diff leads from the stored document to the one that was sent.
	Diff string
}

func (e *EditedError) Error() string {
	return "workflow " + e.Name + " was edited elsewhere since it was last applied; export it into the file, or apply with --force to overwrite the edit"
}

func (e *EditedError) Unwrap() error { return refuse.ErrRefused }

// MissingWorkflow is the warning that a called workflow is not stored.
func MissingWorkflow(name string) string {
	return "workflow " + name + ", which it calls, does not exist yet"
}

// MissingCalendar is the warning that a calendar is not stored.
func MissingCalendar(name string) string {
	return "calendar " + name + " does not exist yet; apply its document"
}

// Unset is what a workflow uses and the operator has yet to set up.
type Unset struct {
	Secrets, Vars []string
	Mail          bool
}

// Setup is what the operator has set up.
type Setup struct {
	Secrets, Vars map[string]string
	SendsMail     bool
}

// UnsetFor returns what the setup lacks for the workflow.
func (s Setup) UnsetFor(w *workflow.Workflow) Unset {
	return Unset{
		Secrets: absent(w.Uses.Secrets, s.Secrets),
		Vars:    absent(w.Uses.Vars, s.Vars),
		Mail:    w.Uses.Mail && !s.SendsMail,
	}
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
