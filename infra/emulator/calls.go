package emulator

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"sync"

	"golang.org/x/sync/semaphore"

	"bide/infra/emulator/iam"
)

// testCaller signs the calls of Stack.AWS, and with them those of the deployment.
const testCaller = "test"

// Call is one request to an AWS service. Each attempt of the SDK's is one.
type Call struct {
	// Caller is a function's label, such as "worker", or "test" for a client of Stack.AWS.
	Caller string
	// Service is the name that requests are signed for, such as "states".
	Service, Operation string
	Body, Answer       []byte
	Status             int
}

var credentialScope = regexp.MustCompile(`Credential=([^/]+)/\d+/[^/]+/([^/]+)/`)

// restOperations names the operations of the services that tell them by method alone, as far as Bide uses them.
var restOperations = map[string]string{
	"s3 GET": "GetObject", "s3 PUT": "PutObject", "s3 DELETE": "DeleteObject",
	"scheduler POST": "CreateSchedule", "scheduler DELETE": "DeleteSchedule",
	"lambda POST": "Invoke", "ses POST": "SendEmail",
}

func readCall(r *http.Request) (call Call, err error) {
	if call.Body, err = io.ReadAll(r.Body); err != nil {
		return call, err
	}
	r.Body = io.NopCloser(bytes.NewReader(call.Body))
	if scope := credentialScope.FindStringSubmatch(r.Header.Get("Authorization")); scope != nil {
		call.Caller, call.Service = scope[1], scope[2]
	}
	if _, operation, ok := strings.Cut(r.Header.Get("X-Amz-Target"), "."); ok {
		call.Operation = operation
	} else if call.Service == "sns" {
		form, _ := url.ParseQuery(string(call.Body)) // moto refuses a form that is broken.
		call.Operation = form.Get("Action")
	} else if !strings.HasPrefix(r.URL.Path, "/schedule-groups/") {
		call.Operation = restOperations[call.Service+" "+r.Method]
	}
	return call, nil
}

// watcher stands before the front. It notes each call, and meets those of functions with faults.
type watcher struct {
	front   http.Handler
	lambda  *lambdaService
	trouble *trouble
	tokens  transactionTokens
	observe func(Call)
	// table lets only a few calls to the table at moto, which takes one at a time and would work through those whose callers have gone.
	table *semaphore.Weighted

	mu sync.Mutex
	// needs holds what IAM would have had to allow, and problems the calls for which that is not known.
	needs    map[iam.Need]bool
	problems []error
}

func newWatcher(front http.Handler, lambda *lambdaService, options Options) *watcher {
	return &watcher{
		front: front, lambda: lambda, trouble: newTrouble(options.Faults), observe: options.Observe,
		table: semaphore.NewWeighted(3), needs: map[iam.Need]bool{},
	}
}

func (w *watcher) ServeHTTP(to http.ResponseWriter, r *http.Request) {
	call, err := readCall(r)
	if err != nil {
		return // The caller died while it was sending.
	}
	byFunction := w.lambda.hasLabel(call.Caller)
	w.noteNeeds(call, r, byFunction)

	if call.Service == "dynamodb" {
		if w.table.Acquire(r.Context(), 1) != nil {
			return
		}
		defer w.table.Release(1)
	}
	var f fault
	// A step's call of a user's function gets no fault, since what comes of its failure is the workflow's choice.
	byStep := call.Service == "lambda" && !strings.HasSuffix(r.URL.Path, workerLabel+"/invocations")
	if byFunction && !byStep {
		f = w.trouble.pick(call, w.tokens.repeats(call))
	}
	answer := httptest.NewRecorder()
	if !w.strikeBefore(f, call, r, answer) {
		w.forward(&call, r, answer)
		w.strikeAfter(f, r)
	}
	maps.Copy(to.Header(), answer.Header())
	to.WriteHeader(answer.Code)
	_, _ = to.Write(answer.Body.Bytes()) // The caller may have gone.
}

// forward has the call made, even if its caller dies meanwhile, as AWS would.
func (w *watcher) forward(call *Call, r *http.Request, answer *httptest.ResponseRecorder) {
	if w.tokens.repeats(*call) {
		answerJSON(answer, http.StatusOK, map[string]string{})
		return
	}
	w.front.ServeHTTP(answer, r.WithContext(w.lambda.ctx))
	call.Status, call.Answer = answer.Code, answer.Body.Bytes()
	w.tokens.note(*call)
	w.trouble.indexes.delay(*call, answer)
	if w.observe != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.observe(*call)
	}
}

func (l *lambdaService) hasLabel(label string) bool { return l.labelled(label) != nil }

func (l *lambdaService) labelled(label string) *function {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.functions {
		if f.label == label {
			return f
		}
	}
	return nil
}
