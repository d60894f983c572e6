package task

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/lambda"
	"github.com/aws/aws-sdk-go-v2/service/lambda/types"

	"bide/internal/base/payload"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

func (e *Executor) performLambda(ctx context.Context, call *workflow.LambdaCall) engine.Outcome {
	var answer *lambda.InvokeOutput
	failure := e.callTarget(ctx, call.Function, call.Idempotent, func(sdk aws.Config, function workflow.Target) (err error) {
		input := &lambda.InvokeInput{FunctionName: nameOrARN(function), Payload: call.Payload}
		if call.Async {
			input.InvocationType = types.InvocationTypeEvent
		}
		answer, err = lambda.NewFromConfig(sdk).Invoke(ctx, input)
		return err
	})
	if failure != nil {
		return engine.Outcome{Failure: failure}
	}
	status := int(answer.StatusCode)
	result, err := payload.ParseReply(answer.Payload, "application/json")
	switch {
	case aws.ToString(answer.FunctionError) != "":
		// The function ran, so it may have done part of its work.
		return engine.Outcome{Failure: &engine.Failure{Code: "function_error", Message: "got an error from the function", Status: status, Body: result}}
	case err != nil:
		return engine.Outcome{Failure: failureOf(ctx, err, atMostOnce)}
	}
	return engine.Outcome{Output: map[string]any{"status": status, "payload": result}}
}
