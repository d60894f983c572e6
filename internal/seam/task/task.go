// Package task performs the steps that touch the outside world, one attempt at a
// time, and delivers notifications. Whether to try again is the caller's decision.
package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/task/outbound"
)

// Config sets up an Executor.
type Config struct {
	// AllowHosts lists what data and redirects may name although it is private:
	// names, *.suffix, addresses or CIDR ranges, each with an optional :port.
	AllowHosts []string
	// AllowedTargets lists ARNs, each with an optional * at its end. On a Stack they are
	// all the functions, queues, topics and other buses that may be reached. Elsewhere
	// they are those that data may name.
	AllowedTargets []string

	// SMTPURL is smtp://user:password@host:port or smtps://…, and is never printed.
	// Without it a Stack sends by SES, and elsewhere mail is not set up.
	SMTPURL string
	// MailFrom is the sender of all mail. Without it mail is not set up.
	MailFrom string

	// Stack is set on AWS. Without it AWS is reached by the SDK's default
	// configuration, which is read when it is first needed.
	Stack *Stack
	// Emit takes the EventBridge envelope of an emit step that names no bus, where there
	// is no Stack. Its errors are transient, so it must drop an id that it has seen.
	Emit func(ctx context.Context, envelope map[string]any) error

	// MaxIdle is how many idle connections are kept for written hosts, and how many for others. Zero means 512.
	MaxIdle int

	// Transport, if set, gets every HTTP request in place of the network, and no address
	// rule applies. Its errors count as sent but unanswered, and as a timeout if
	// they wrap context.DeadlineExceeded. A *net.OpError whose Op is "dial" counts
	// as no connection.
	Transport http.RoundTripper
	// Now is the clock for Retry-After and for the dates of mail and events. Nil means time.Now.
	Now func() time.Time
}

// Stack is the AWS stack that an Executor runs in.
type Stack struct {
	AWS aws.Config
	// BusARN is the stack's own bus. A target given by name is in its account and region.
	BusARN string
	// FunctionPrefix begins the names of the stack's own functions, which no step may invoke.
	FunctionPrefix string
}

// Executor performs tasks. It is safe for concurrent use, and keeps connections
// open between calls.
type Executor struct {
	// trusted and untrusted share no connections, or data could reach a private
	// host over one that an author's step had opened.
	trusted, untrusted http.RoundTripper
	account            *account
	mail               mailer
	emit               func(context.Context, map[string]any) error
	now                func() time.Time
}

// New returns an Executor, or an error that names each malformed setting. It opens no connection.
func New(config Config) (*Executor, error) {
	allowed, hostsErr := outbound.ParseAllowList(config.AllowHosts)
	account, accountErr := newAccount(config.Stack, config.AllowedTargets)
	mail, mailErr := newMailer(config.SMTPURL, config.MailFrom)
	if err := errors.Join(hostsErr, accountErr, mailErr); err != nil {
		return nil, err
	}
	e := &Executor{trusted: config.Transport, untrusted: config.Transport, account: account, mail: mail, emit: config.Emit, now: config.Now}
	if config.Transport == nil {
		maxIdle := cmp.Or(config.MaxIdle, outbound.DefaultMaxIdle)
		e.trusted = outbound.NewTransport(outbound.Guard{Trusted: true, Connect: outbound.ConnectTCP}, maxIdle)
		e.untrusted = outbound.NewTransport(outbound.Guard{Allowed: allowed, Connect: outbound.ConnectTCP}, maxIdle)
	}
	if e.now == nil {
		e.now = time.Now
	}
	return e, nil
}

// Perform makes one attempt of call, which ends when ctx does. A failure's message
// never names the URL, host or address, since any of them may be a secret.
func (e *Executor) Perform(ctx context.Context, call workflow.Call) engine.Outcome {
	switch call := call.(type) {
	case *workflow.HTTPCall:
		return e.performHTTP(ctx, call)
	case *workflow.EmailCall:
		return e.performEmail(ctx, call)
	case *workflow.LambdaCall:
		return e.performLambda(ctx, call)
	case *workflow.SQSCall:
		return e.performSQS(ctx, call)
	case *workflow.SNSCall:
		return e.performSNS(ctx, call)
	case *workflow.EmitCall:
		return e.performEmit(ctx, call)
	default:
		panic(fmt.Sprintf("task: no executor for %T", call))
	}
}
