package apitypes

import (
	"slices"
	"time"
)

// AdminName is the name of the token that an installation is configured with. No stored token can take it.
const AdminName = "admin"

// Role is what a token may do.
type Role string

// The roles, each of which may do all that the one before may.
const (
	Viewer   Role = "viewer"
	Operator Role = "operator"
	Admin    Role = "admin"
)

// Roles lists the roles from the weakest up.
var Roles = []Role{Viewer, Operator, Admin}

// Token is an API token.
type Token struct {
	Name      string    `json:"name"`
	Role      Role      `json:"role"`
	CreatedAt time.Time `json:"created_at,omitzero"`
	// Secret is known only in the answer that creates the token.
	Secret string `json:"token,omitempty"`
}

// May says whether the token has that role or a stronger one.
func (t Token) May(role Role) bool {
	return slices.Index(Roles, t.Role) >= slices.Index(Roles, role)
}

// AuditEntry says who changed or did what.
type AuditEntry struct {
	ID string    `json:"id"`
	At time.Time `json:"at"`
	// Actor is the name of a token.
	Actor   string `json:"actor"`
	Action  string `json:"action"`
	Subject string `json:"subject"`
	Detail  string `json:"detail,omitempty"`
}
