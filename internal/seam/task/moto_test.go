//go:build aws

package task_test

import (
	"encoding/json"
	"net/http"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/eventbridge"
	eventtypes "github.com/aws/aws-sdk-go-v2/service/eventbridge/types"
	"github.com/aws/aws-sdk-go-v2/service/sesv2"
	"github.com/aws/aws-sdk-go-v2/service/sns"
	"github.com/aws/aws-sdk-go-v2/service/sqs"
	sqstypes "github.com/aws/aws-sdk-go-v2/service/sqs/types"

	"bide/infra/emulator"
	"bide/internal/seam/task"
)

func TestMain(m *testing.M) { os.Exit(emulator.Main(m)) }

// must is for the set-up of a test, in which an error is not the test's subject.
func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func onMoto(t *testing.T) (*task.Executor, aws.Config) {
	sdk := emulator.StartStore(t).AWS
	// All the tests share one moto, so each starts by emptying it.
	reset, err := http.Post(*sdk.BaseEndpoint+"/moto-api/reset", "", nil)
	if err != nil {
		t.Fatal(err)
	}
	_ = reset.Body.Close()
	return newExecutor(t, stackConfig(sdk, "arn:*")), sdk
}

// newQueue returns a queue's ARN, and a function that takes its messages.
func newQueue(t *testing.T, sdk aws.Config, name string, attributes map[string]string) (string, func() []sqstypes.Message) {
	client := sqs.NewFromConfig(sdk)
	queue := must(client.CreateQueue(t.Context(), &sqs.CreateQueueInput{QueueName: &name, Attributes: attributes}))
	return "arn:aws:sqs:us-east-1:123456789012:" + name, func() []sqstypes.Message {
		return must(client.ReceiveMessage(t.Context(), &sqs.ReceiveMessageInput{QueueUrl: queue.QueueUrl, MaxNumberOfMessages: 10, WaitTimeSeconds: 5})).Messages
	}
}

func onlyBody(t *testing.T, messages []sqstypes.Message) (body object) {
	t.Helper()
	if len(messages) != 1 {
		t.Fatalf("got %d messages", len(messages))
	}
	if err := json.Unmarshal([]byte(*messages[0].Body), &body); err != nil {
		t.Fatal(err)
	}
	return body
}

func TestAFIFOQueueTakesTwoAttemptsAsOneMessage(t *testing.T) {
	e, sdk := onMoto(t)
	_, receive := newQueue(t, sdk, "orders.fifo", map[string]string{"FifoQueue": "true"})
	call := callOf(t, `sqs: {queue: orders.fifo, group: g, json: {city: "$X"}}`, data{"x": "Köln"})
	first := output(t, e.Perform(t.Context(), call))
	output(t, e.Perform(t.Context(), call))
	messages := receive()
	expectEqual(t, onlyBody(t, messages), object{"city": "Köln"})
	expectEqual(t, first["message_id"], *messages[0].MessageId)
}

func TestATopicsSubscriberGetsStepsAndNotifications(t *testing.T) {
	e, sdk := onMoto(t)
	queue, receive := newQueue(t, sdk, "subscriber", nil)
	topic := must(sns.NewFromConfig(sdk).CreateTopic(t.Context(), &sns.CreateTopicInput{Name: new("alerts")})).TopicArn
	must(sns.NewFromConfig(sdk).Subscribe(t.Context(), &sns.SubscribeInput{TopicArn: topic, Protocol: new("sqs"), Endpoint: &queue}))

	sent := output(t, e.Perform(t.Context(), callOf(t, `sns: {topic: alerts, subject: Grüße, message: "a&b=c"}`, nil)))
	got := onlyBody(t, receive())
	expectEqual(t, []any{got["Subject"], got["Message"], got["MessageId"]}, []any{"Grüße", "a&b=c", sent["message_id"]})

	output(t, notify(t, e, notification("sns", *topic)))
	expectEqual(t, onlyBody(t, receive())["Subject"], "Workflow order failed")
}

func TestAnEventReachesTheStacksBusWithItsDepth(t *testing.T) {
	e, sdk := onMoto(t)
	queue, receive := newQueue(t, sdk, "events", nil)
	client, bus := eventbridge.NewFromConfig(sdk), new("bide")
	must(client.CreateEventBus(t.Context(), &eventbridge.CreateEventBusInput{Name: bus}))
	must(client.PutRule(t.Context(), &eventbridge.PutRuleInput{Name: bus, EventBusName: bus, EventPattern: new(`{"source": ["shop"]}`)}))
	must(client.PutTargets(t.Context(), &eventbridge.PutTargetsInput{Rule: bus, EventBusName: bus, Targets: []eventtypes.Target{{Id: bus, Arn: &queue}}}))

	sent := output(t, e.Perform(t.Context(), callOf(t, `emit: {source: shop, detail_type: Order paid, detail: {id: a7}}`, nil)))
	got := onlyBody(t, receive())
	expectEqual(t, []any{got["id"], got["detail-type"], got["detail"], got["resources"]},
		[]any{sent["event_id"], "Order paid", object{"id": "a7"}, []any{"bide:depth:3", "bide:key:key-1"}})
}

func TestSESTakesMailFromAVerifiedSender(t *testing.T) {
	e, sdk := onMoto(t)
	call := callOf(t, `email: {to: Ada <ada@example.com>, bcc: b@example.com, subject: Hi, text: Hello}`, nil)
	expectFailure(t, e.Perform(t.Context(), call), "aws_error", false, "MessageRejected")
	must(sesv2.NewFromConfig(sdk).CreateEmailIdentity(t.Context(), &sesv2.CreateEmailIdentityInput{EmailIdentity: new("shop@example.com")}))
	if id := output(t, e.Perform(t.Context(), call))["message_id"]; id == "" {
		t.Error("the mail has no id")
	}
}

func TestAMissingTargetIsAFinalFailure(t *testing.T) {
	e, _ := onMoto(t)
	for _, service := range []string{"lambda", "sqs", "sns"} {
		outcome := e.Perform(t.Context(), callOf(t, awsSteps[service]+"}", nil))
		expectFailure(t, outcome, "aws_error", false, "No")
	}
}
