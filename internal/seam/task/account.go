package task

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

var targetPattern = regexp.MustCompile(`^arn:(([^*?:\s]+:){4}[^*?\s]+|[^*?\s]*\*)$`)

// account is the AWS account that tasks act as, and what they may reach with it.
type account struct {
	allowed []string
	// stack is nil off AWS, where config and caller are found out on first use.
	stack  *Stack
	bus    workflow.Target
	config lazy[aws.Config]
	caller lazy[arn.ARN]
}

func newAccount(stack *Stack, allowedTargets []string) (*account, error) {
	a := &account{stack: stack, config: newLazy[aws.Config](), caller: newLazy[arn.ARN]()}
	for _, entry := range allowedTargets {
		entry = strings.TrimSpace(entry)
		if entry == "" {
			continue
		}
		if !targetPattern.MatchString(entry) {
			return nil, fmt.Errorf("BIDE_ALLOWED_TARGETS has %q, but an entry is an ARN with an optional * at its end, "+
				"such as arn:aws:sqs:eu-west-1:123456789012:orders-*", entry)
		}
		a.allowed = append(a.allowed, entry)
	}
	if stack != nil {
		a.bus, _ = workflow.ParseTarget("events", stack.BusARN) // one that is malformed has no account
		if a.bus.Account == "" || stack.FunctionPrefix == "" {
			return nil, errors.New("tasks need the ARN of the stack's bus and the prefix of its functions; template.yaml shows what they should be")
		}
	}
	return a, nil
}

// load returns a configuration whose credentials are at hand.
func (a *account) load(ctx context.Context) (aws.Config, *engine.Failure) {
	if a.stack != nil {
		return a.stack.AWS, nil
	}
	sdk, failure := a.config.get(ctx, func() (aws.Config, *engine.Failure) {
		sdk, err := config.LoadDefaultConfig(ctx)
		if err != nil {
			return sdk, notSetUp("cannot read the AWS configuration; check AWS_PROFILE and ~/.aws/config")
		}
		// A configuration without credentials is not kept, so that those added later are found.
		return sdk, checkCredentials(ctx, sdk)
	})
	if failure != nil {
		return sdk, failure
	}
	return sdk, checkCredentials(ctx, sdk)
}

func checkCredentials(ctx context.Context, sdk aws.Config) *engine.Failure {
	_, err := sdk.Credentials.Retrieve(ctx)
	switch {
	case err == nil:
		return nil
	case sdk.Region == "":
		return notSetUp("needs AWS, which is not set up here; set AWS_REGION and credentials, or AWS_PROFILE")
	}
	// Someone has set AWS up, so a session has lapsed or its issuer is out of reach.
	return &engine.Failure{Code: "no_credentials", Message: "could not get AWS credentials; sign in again, or check AWS_PROFILE", Transient: true}
}

// locate fills in what the step left out of its target, and checks that it may be reached.
// The request must name the target that it returns, so that what is sent is what was checked.
func (e *Executor) locate(ctx context.Context, t workflow.Target) (workflow.Target, *engine.Failure) {
	a := e.account
	if a.stack != nil {
		t.Partition = cmp.Or(t.Partition, a.bus.Partition)
		t.Region = cmp.Or(t.Region, a.bus.Region)
		t.Account = cmp.Or(t.Account, a.bus.Account)
		return t, a.checkOnStack(t)
	}
	if !t.Trusted && len(a.allowed) == 0 {
		return t, targetFromData()
	}
	sdk, failure := a.load(ctx)
	if failure != nil {
		return t, failure
	}
	t.Region = cmp.Or(t.Region, sdk.Region)
	if t.Region == "" {
		return t, notSetUp("needs an AWS region; set AWS_REGION, or give the target as an ARN")
	}
	if t.Partition == "" && needsCaller(t) {
		caller, failure := a.caller.get(ctx, func() (arn.ARN, *engine.Failure) { return e.askCaller(ctx, t.Region) })
		if failure != nil {
			return t, failure
		}
		t.Partition = caller.Partition
		t.Account = cmp.Or(t.Account, caller.AccountID)
	}
	if !t.Trusted && !a.allows(t) {
		return t, targetFromData()
	}
	return t, nil
}

// needsCaller says whether a target without a partition must be completed from the caller's identity.
// One from data must, since it is checked by its ARN. Of the others, Lambda and EventBridge take
// a bare name, and a queue's URL needs an account but no partition.
func needsCaller(t workflow.Target) bool {
	return !t.Trusted || t.Service == "sns" || t.Service == "sqs" && t.Account == ""
}

func (e *Executor) askCaller(ctx context.Context, region string) (caller arn.ARN, failure *engine.Failure) {
	failure = e.callAWS(ctx, region, mayRepeat, func(sdk aws.Config) error {
		identity, err := sts.NewFromConfig(sdk).GetCallerIdentity(ctx, nil)
		if err == nil {
			caller, err = arn.Parse(aws.ToString(identity.Arn))
		}
		return err
	})
	return caller, failure
}

func (a *account) checkOnStack(t workflow.Target) *engine.Failure {
	besideStack := t.Account == a.bus.Account && t.Region == a.bus.Region
	switch {
	case t.Service == "lambda" && besideStack && strings.HasPrefix(t.Name, a.stack.FunctionPrefix):
		return targetRefused("names a function whose name begins like the stack's own, which is never allowed")
	case t.ARN() == a.bus.ARN() || a.allows(t):
		return nil
	}
	return targetRefused("names a target that is not allowed; add its ARN to the stack's AllowedTargets")
}

// allows matches as IAM does, so a function's ARN does not cover its aliases unless it ends in *.
func (a *account) allows(t workflow.Target) bool {
	target := t.ARN()
	return slices.ContainsFunc(a.allowed, func(entry string) bool {
		prefix, wild := strings.CutSuffix(entry, "*")
		return target == entry || wild && strings.HasPrefix(target, prefix)
	})
}

func targetFromData() *engine.Failure {
	return targetRefused("names a target that came from data; write it in the workflow, or add its ARN to BIDE_ALLOWED_TARGETS")
}

func targetRefused(message string) *engine.Failure {
	return &engine.Failure{Code: codeTargetRefused, Message: message}
}
