package task_test

import (
	"io"
	"mime/quotedprintable"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/emersion/go-smtp"

	"bide/internal/base/value"
	"bide/internal/core/engine"
	"bide/internal/core/workflow"
	"bide/internal/seam/task"
)

const topicARN = "arn:aws:sns:us-east-1:123456789012:alerts"

func notification(channel, address string) workflow.Notification {
	return workflow.Notification{
		ID: "n1", Channel: channel, Address: address, Workflow: "order", On: workflow.OnFailure, Count: 1,
		At: time.Date(2027, 3, 1, 9, 0, 0, 0, time.UTC), Run: "r1", Step: "charge", Reason: "Step charge got <!channel> & 503",
		Link: "https://bide.test/runs/r1",
	}
}

func notify(t *testing.T, e *task.Executor, n workflow.Notification) engine.Outcome {
	return engine.Outcome{Output: object{}, Failure: e.Notify(t.Context(), n)}
}

// receiver returns a URL, and the idempotency key and JSON body of each request to it.
func receiver(t *testing.T) (string, <-chan []any) {
	requests := make(chan []any, 1)
	return serve(t, func(_ http.ResponseWriter, r *http.Request) {
		raw, _ := io.ReadAll(r.Body)
		body, _ := value.Decode(raw)
		requests <- []any{r.Header.Get("Idempotency-Key"), body}
	}).URL, requests
}

func TestAWebhookGetsTheDocumentedBodyAndAStableKey(t *testing.T) {
	address, requests := receiver(t)
	output(t, notify(t, newExecutor(t, task.Config{}), notification("webhook", address)))
	expectEqual(t, <-requests, []any{"n1", object{
		"id": "n1", "on": "failure", "workflow": "order", "count": 1, "at": "2027-03-01T09:00:00Z", "run": "r1", "step": "charge",
		"reason": "Step charge got <!channel> & 503", "url": "https://bide.test/runs/r1", "text": "Workflow order failed",
	}})
}

func TestASlackDigestSaysItsCountAndMentionsNobody(t *testing.T) {
	address, requests := receiver(t)
	n := notification("slack", address)
	n.Count = 12
	output(t, notify(t, newExecutor(t, task.Config{}), n))
	expectEqual(t, (<-requests)[1], object{"text": "*Workflow order: 12 more runs failed*\nThe latest:\nStep: charge\n" +
		"Reason: Step charge got &lt;!channel&gt; &amp; 503\nRun: r1\n<https://bide.test/runs/r1|Open the run>"})
}

func TestASlackStepEscapesDataButNotWhatTheAuthorWrote(t *testing.T) {
	address, requests := receiver(t)
	call := callOf(t, `slack: {url: "${{ vars.hook }}", text: "<!here> $X"}`, data{"hook": address, "x": "<!channel> & co"})
	output(t, newExecutor(t, task.Config{}).Perform(t.Context(), call))
	expectEqual(t, <-requests, []any{"key-1", object{"text": "<!here> &lt;!channel&gt; &amp; co"}})
}

func TestASlackStepKeepsTheRulesOfHTTP(t *testing.T) {
	e, d := newExecutor(t, task.Config{}), data{"x": serve(t, hangingUp).URL}
	expectFailure(t, e.Perform(t.Context(), callOf(t, `slack: {url: "$X", text: hi}`, d)), "address_refused", false, "private")
	expectFailure(t, e.Perform(t.Context(), callOf(t, `slack: {url: "${{ vars.x }}", text: hi}`, d)), "no_answer", false, "may have arrived")
	expectFailure(t, e.Perform(t.Context(), callOf(t, `slack: {url: "${{ vars.x }}", text: hi, idempotent: true}`, d)), "no_answer", true, "")
}

func TestARedirectIsNotADelivery(t *testing.T) {
	e := newExecutor(t, task.Config{})
	address := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodPost {
			http.Redirect(w, r, "/welcome", http.StatusFound)
		}
	}).URL
	expectFailure(t, notify(t, e, notification("webhook", address)), "http_status", false, "302")
	expectFailure(t, e.Perform(t.Context(), callOf(t, `slack: {url: "`+address+`", text: hi}`, nil)), "http_status", false, "302")
}

func TestANotificationIsMailedToEachAddressThatTakesIt(t *testing.T) {
	server := new(mailServer).start(t)
	e := server.executor(t, "smtp://localhost")
	expectFailure(t, notify(t, e, notification("email", "550@example.com, ops@example.com")), "smtp_status", false, "550")
	expectFailure(t, notify(t, e, notification("email", "450@example.com, 550@example.com")), "smtp_status", true, "450")

	expectEqual(t, len(server.received()), 1)
	message := server.received()[0].parse(t)
	text, _ := io.ReadAll(quotedprintable.NewReader(message.Body))
	expectEqual(t, []string{message.Header.Get("Subject"), message.Header.Get("Message-ID"), strings.ReplaceAll(string(text), "\r", "")}, []string{
		"Workflow order failed", "<n1@example.com>",
		"Workflow order failed.\n\nStep: charge\nReason: Step charge got <!channel> & 503\nRun: r1\nTime: 2027-03-01T09:00:00Z\n\nhttps://bide.test/runs/r1\n",
	})
}

func TestEveryNotificationSuitsSNS(t *testing.T) {
	forms := make(chan url.Values, 1)
	e, _ := onStack(t, func(w http.ResponseWriter, r *http.Request) {
		_ = r.ParseForm()
		forms <- r.PostForm
		_, _ = io.WriteString(w, `<PublishResponse><PublishResult><MessageId>m</MessageId></PublishResult></PublishResponse>`)
	})
	for _, on := range workflow.Occasions {
		for _, count := range []int{1, 1_000_000_000} {
			n := notification("sns", topicARN+".fifo")
			n.On = on
			n.Count = count
			n.Workflow = strings.Repeat("w", 48)
			output(t, notify(t, e, n))
			form := <-forms
			if subject := form.Get("Subject"); len(subject) > workflow.MaxSNSSubject || !strings.Contains(subject, n.Workflow) {
				t.Errorf("the subject is %q", subject)
			}
			expectEqual(t, []string{form.Get("MessageGroupId"), form.Get("MessageDeduplicationId")}, []string{n.Workflow, "n1"})
		}
	}
}

func TestANotificationThatMayBeLostOrCanBeMendedIsTransient(t *testing.T) {
	plain := newExecutor(t, task.Config{})
	silentAWS, _ := onStack(t, hangingUp)
	sandbox, _ := onStack(t, refusing(400, "MessageRejected"))
	silentMail := (&mailServer{onData: func(c *smtp.Conn) error { return c.Conn().Close() }}).start(t).executor(t, "smtp://localhost")
	for _, c := range []struct {
		e                      *task.Executor
		channel, address, code string
	}{
		{plain, "webhook", serve(t, hangingUp).URL, "no_answer"},
		{plain, "slack", serve(t, hangingUp).URL, "no_answer"},
		{silentAWS, "sns", topicARN, "no_answer"},
		{silentMail, "email", "ops@example.com", "no_answer"},
		{plain, "email", "ops@example.com", "not_set_up"},
		{plain, "email", "s3cret", "not_set_up"},
		{sandbox, "email", "ops@example.com", "aws_error"},
		{newExecutor(t, stackConfig(fakeAWS(serve(t, hangingUp).URL))), "sns", topicARN, "target_refused"},
	} {
		expectFailure(t, notify(t, c.e, notification(c.channel, c.address)), c.code, true, "")
	}
}
