package workflow

import (
	"regexp"

	"bide/internal/base/document"
	"bide/internal/base/expression"
	"bide/internal/base/signature"
	"bide/internal/core/workflow/summary"
	"bide/internal/core/workflow/syntax"
)

var signatureKeys = syntax.Keys{
	{Name: "signature", Type: syntax.Words(signature.Schemes...), Required: true, Help: "The provider's way of signing.", Example: "none"},
	{
		Name: "secret", Type: syntax.String{}, Required: true,
		Help:  "The name of the signing secret, not its value.",
		Label: "Name of the signing secret", Example: "STRIPE_KEY",
	},
}

var webhookKeys = syntax.Keys{
	{
		Name: "auth", Type: syntax.AnyOf{syntax.Words(AuthToken, AuthNone), syntax.Mapping{Keys: signatureKeys}}, Default: string(AuthToken),
		Help:  "How the caller is known. A token is a generated secret in the URL.",
		Label: "Callers need", Example: "the token, or the signature below",
	},
	{
		Name: "sync", Type: syntax.Flag{}, Default: "false",
		Help:  "Whether the caller waits for a respond step, or the run's end.",
		Label: "The caller waits for the answer",
	},
}

var webhookTrigger = &TriggerKind{
	Key: syntax.Key{Name: "webhook", Type: syntax.Mapping{Keys: webhookKeys}, Help: "A POST to the workflow's URL. trigger has body, headers and query."},
	Card: Card{
		Title: "Webhook", Purpose: "On a webhook", Family: TriggerFamily,
		Icon: "M3 12h11M10 8l4 4-4 4M13 4h7v16h-7", Summary: summarizeWebhook,
	},
	data:    []triggerField{bodyField, {"headers", expression.HeadersShape}, {"query", expression.QueryShape}},
	compile: compileWebhook,
	is:      func(t Trigger) bool { return t.Webhook != nil },
}

func summarizeWebhook(n document.Node) string {
	switch {
	case n.At("auth", "signature").Present():
		return "On a request signed by " + summary.Brief(n.At("auth", "signature"))
	case n.At("auth").Is("none"):
		return "On a request from anyone"
	}
	return "On a request with its token"
}

// Auth is how a webhook knows its caller.
type Auth string

// The kinds of Auth.
const (
	AuthToken     Auth = "token"
	AuthNone      Auth = "none"
	AuthSignature Auth = "signature"
)

// Webhook starts a run on a request to the workflow's URL.
type Webhook struct {
	Auth Auth
	// Scheme is the provider's way of signing, and Secret the name of the secret, for AuthSignature.
	Scheme, Secret string
	// Sync keeps the caller waiting for the run's answer.
	Sync bool
}

// SecretName is what the name of a secret or a variable looks like.
var SecretName = regexp.MustCompile(`^[A-Za-z_][A-Za-z0-9_]{0,127}$`)

func compileWebhook(c *compiler, n document.Node) Trigger {
	f := webhookKeys.Read(n)
	hook := &Webhook{Sync: f.Flag("sync")}
	if f.Get("auth").IsMapping() {
		auth := signatureKeys.Read(f.Get("auth"))
		hook.Auth = AuthSignature
		hook.Scheme = auth.Word("signature")
		hook.Secret = c.secretName(auth.Get("secret"))
	} else {
		hook.Auth = Auth(f.Word("auth"))
	}
	return Trigger{Webhook: hook}
}

// secretName returns the name of a secret that the workflow uses, or "" if the value is none.
func (c *compiler) secretName(n document.Node) string {
	name, ok := n.Text()
	if !ok {
		return ""
	}
	if !SecretName.MatchString(name) {
		// The value is not repeated in the message, since it may well be the secret itself.
		n.Errorf("%s must be just the name of a secret, such as STRIPE_KEY; store its value with: bide secrets set", n.Name)
		return ""
	}
	c.secrets[name] = true
	return name
}
