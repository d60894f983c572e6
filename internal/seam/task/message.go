package task

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"

	"bide/internal/core/engine"
	"bide/internal/core/workflow"
)

func (e *Executor) performSQS(ctx context.Context, call *workflow.SQSCall) engine.Outcome {
	var answer *sqs.SendMessageOutput
	failure := e.callTarget(ctx, call.Target, call.Idempotent, func(sdk aws.Config, queue workflow.Target) error {
		endpoint, err := sqs.NewDefaultEndpointResolverV2().ResolveEndpoint(ctx, sqs.EndpointParameters{Region: &queue.Region})
		if err != nil {
			return err
		}
		answer, err = sqs.NewFromConfig(sdk).SendMessage(ctx, &sqs.SendMessageInput{
			QueueUrl:               aws.String(endpoint.URI.JoinPath(queue.Account, queue.Name).String()),
			MessageBody:            &call.Body,
			DelaySeconds:           int32(call.DelaySeconds),
			MessageGroupId:         unlessEmpty(call.Group),
			MessageDeduplicationId: unlessEmpty(call.Dedupe),
		})
		return err
	})
	if failure != nil {
		return engine.Outcome{Failure: failure}
	}
	return sent(aws.ToString(answer.MessageId), answer.SequenceNumber)
}

func (e *Executor) performSNS(ctx context.Context, call *workflow.SNSCall) engine.Outcome {
	var answer *sns.PublishOutput
	failure := e.callTarget(ctx, call.Target, call.Idempotent, func(sdk aws.Config, topic workflow.Target) (err error) {
		answer, err = sns.NewFromConfig(sdk).Publish(ctx, &sns.PublishInput{
			TopicArn:               aws.String(topic.ARN()),
			Message:                &call.Body,
			Subject:                unlessEmpty(call.Subject),
			MessageGroupId:         unlessEmpty(call.Group),
			MessageDeduplicationId: unlessEmpty(call.Dedupe),
		})
		return err
	})
	if failure != nil {
		return engine.Outcome{Failure: failure}
	}
	return sent(aws.ToString(answer.MessageId), answer.SequenceNumber)
}

// sent is the outcome of a mail or message. Only FIFO queues and topics number theirs.
func sent(id string, sequenceNumber *string) engine.Outcome {
	output := map[string]any{"message_id": id}
	if sequenceNumber != nil {
		output["sequence_number"] = *sequenceNumber
	}
	return engine.Outcome{Output: output}
}
