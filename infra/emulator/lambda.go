package emulator

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"bide/internal/base/times"
)

// Lambda's limits on an event.
const (
	maxSyncEvent  = 6 << 20
	maxAsyncEvent = 1 << 20
)

// lambdaService plays Lambda's Invoke API.
type lambdaService struct {
	// ctx ends with the stack. An invocation goes on when its caller hangs up, as on AWS.
	ctx        context.Context
	retryAfter time.Duration
	logs       *logs
	drops      drops
	// others holds an http.Handler for the ARN of each function that is not the stack's.
	others sync.Map

	mu        sync.Mutex
	functions map[string]*function
}

func newLambdaService(ctx context.Context, options Options, logs *logs) *lambdaService {
	return &lambdaService{
		ctx:        ctx,
		retryAfter: cmp.Or(options.AsyncRetryAfter, time.Minute),
		logs:       logs,
		functions:  make(map[string]*function),
	}
}

// AddFunction gives the account a function besides the stack's, for a lambda step to call. The handler gets the Invoke request.
func (s *Stack) AddFunction(name string, handler http.Handler) {
	s.lambda.others.Store(arn("lambda", "function:"+name), handler)
}

// add creates a function, or updates the one of that name.
func (l *lambdaService) add(name string, f *function) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if existing, ok := l.functions[name]; ok {
		existing.renew(f.start)
		return
	}
	l.functions[name] = f
}

// find takes a function's name or ARN.
func (l *lambdaService) find(name string) (*function, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	f, ok := l.functions[strings.TrimPrefix(name, arn("lambda", "function:"))]
	if !ok {
		return nil, fmt.Errorf("the stack has no function %s", name)
	}
	return f, nil
}

func (l *lambdaService) stop() {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, f := range l.functions {
		f.stop()
	}
}

func (l *lambdaService) invoke(f *function, event []byte) (result, error) {
	if f.label == workerLabel && l.drops.drop(event) {
		return result{payload: []byte("null")}, nil
	}
	return f.invoke(l.ctx, event)
}

// invokeAsync returns at once. Like Lambda, it tries a failed invocation again after one pause, and then after two.
func (l *lambdaService) invokeAsync(f *function, event []byte) {
	go func() {
		for attempt := 1; ; attempt++ {
			if outcome, err := l.invoke(f, event); err == nil && !outcome.failed {
				return
			}
			if attempt > f.asyncRetries {
				l.logs.printf("lambda", "dead letter for %s: %s", f.label, event)
				return
			}
			if times.Sleep(l.ctx, time.Duration(attempt)*l.retryAfter) != nil {
				return
			}
		}
	}()
}

func (l *lambdaService) serveInvoke(w http.ResponseWriter, r *http.Request) {
	if other, ok := l.others.Load(arnOf("lambda", "function:", r.PathValue("function"))); ok {
		other.(http.Handler).ServeHTTP(w, r)
		return
	}
	f, err := l.find(r.PathValue("function"))
	if err != nil {
		refuse(w, http.StatusNotFound, "ResourceNotFoundException", err)
		return
	}
	async := r.Header.Get("X-Amz-Invocation-Type") == "Event"
	limit := int64(maxSyncEvent)
	if async {
		limit = maxAsyncEvent
	}
	event, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	if err != nil {
		refuse(w, http.StatusRequestEntityTooLarge, "RequestTooLargeException", err)
		return
	}
	if async {
		l.invokeAsync(f, event)
		w.WriteHeader(http.StatusAccepted)
		return
	}
	outcome, err := l.invoke(f, event)
	if err != nil {
		refuse(w, http.StatusInternalServerError, "ServiceException", err)
		return
	}
	if outcome.failed {
		w.Header().Set("X-Amz-Function-Error", "Unhandled")
	}
	_, _ = w.Write(outcome.payload) // The caller may have gone.
}
