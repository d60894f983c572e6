//go:build aws

package dynamo

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bide/infra/emulator"
	"bide/internal/seam/store"
)

func TestMain(m *testing.M) { os.Exit(emulator.Main(m)) }

var (
	small = []byte("small")
	large = bytes.Repeat([]byte("large"), maxInlineBytes)
)

// rig is a store whose calls can be met by faults, and another on the same table whose calls cannot.
type rig struct {
	*testing.T
	store, other *Store

	mu     sync.Mutex
	calls  []string
	faults map[string][]fault
}

// fault stands between the SDK and moto for one call. forward makes the call.
type fault func(request *http.Request, forward func() (*http.Response, error)) (*http.Response, error)

func connect(config aws.Config, backing emulator.Store) *Store {
	return New(Config{DynamoDB: dynamodb.NewFromConfig(config), S3: s3.NewFromConfig(config), Table: backing.Table, Bucket: backing.Bucket})
}

func newRig(t *testing.T) *rig {
	backing := emulator.StartStore(t)
	r := &rig{T: t, other: connect(backing.AWS, backing), faults: map[string][]fault{}}
	config := backing.AWS.Copy()
	config.HTTPClient = r
	r.store = connect(config, backing)
	t.Cleanup(func() {
		// moto copies every table for each transaction, so old ones slow later tests.
		if _, err := r.other.db.DeleteTable(context.Background(), &dynamodb.DeleteTableInput{TableName: r.other.table}); err != nil {
			t.Error(err)
		}
		for operation, left := range r.faults {
			if len(left) > 0 {
				t.Errorf("%d faults of %s were not met", len(left), operation)
			}
		}
	})
	return r
}

// Do is the store's HTTP client. An operation has DynamoDB's name for it, or for S3 the method.
func (r *rig) Do(request *http.Request) (*http.Response, error) {
	operation := request.Method
	if _, name, ok := strings.Cut(request.Header.Get("X-Amz-Target"), "."); ok {
		operation = name
	}
	forward := func() (*http.Response, error) { return r.other.db.Options().HTTPClient.Do(request) }
	r.mu.Lock()
	r.calls = append(r.calls, operation)
	faults := r.faults[operation]
	r.faults[operation] = faults[min(len(faults), 1):]
	r.mu.Unlock()
	if len(faults) == 0 {
		return forward()
	}
	return faults[0](request, forward)
}

// inject meets the next calls of an operation with these faults, one each.
func (r *rig) inject(operation string, faults ...fault) { r.faults[operation] = faults }

func answer(status int, body string) fault {
	return func(*http.Request, func() (*http.Response, error)) (*http.Response, error) {
		return &http.Response{StatusCode: status, Header: http.Header{}, Body: io.NopCloser(strings.NewReader(body))}, nil
	}
}

func refusal(code string) fault {
	return answer(http.StatusBadRequest, `{"__type":"com.amazonaws.dynamodb.v20120810#`+code+`"}`)
}

func cancellation(codes ...string) fault {
	return answer(http.StatusBadRequest, `{"__type":"com.amazonaws.dynamodb.v20120810#TransactionCanceledException",`+
		`"CancellationReasons":[{"Code":"`+strings.Join(codes, `"},{"Code":"`)+`"}]}`)
}

// lostAnswer makes the call and then the writes of someone else, and drops the connection.
func (r *rig) lostAnswer(meanwhile ...store.Write) fault {
	return func(_ *http.Request, forward func() (*http.Response, error)) (*http.Response, error) {
		response, err := forward()
		r.must(err)
		r.must(response.Body.Close())
		r.commit(meanwhile...)
		return nil, io.ErrUnexpectedEOF
	}
}

// overtaken lets someone else commit just before the call.
func (r *rig) overtaken(first ...store.Write) fault {
	return func(_ *http.Request, forward func() (*http.Response, error)) (*http.Response, error) {
		r.commit(first...)
		return forward()
	}
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// commit is made by someone else.
func (r *rig) commit(writes ...store.Write) store.Version {
	r.Helper()
	version, err := r.other.Commit(r.Context(), writes...)
	r.must(err)
	return version
}

func (r *rig) try(writes ...store.Write) error {
	_, err := r.store.Commit(r.Context(), writes...)
	return err
}

func (r *rig) wantCalls(want ...string) {
	r.Helper()
	if !slices.Equal(r.calls, want) {
		r.Errorf("got the calls %q, want %q", r.calls, want)
	}
	r.calls = nil
}

func (r *rig) wantValue(sort string, want []byte) {
	r.Helper()
	if item, err := r.other.Get(r.Context(), key(sort)); err != nil || !bytes.Equal(item.Value, want) {
		r.Errorf("%s: got %.20q, %v; want %.20q", sort, item.Value, err, want)
	}
}

func (r *rig) wantObjects(want int) {
	r.Helper()
	out, err := r.other.objects.s3.ListObjectsV2(r.Context(), &s3.ListObjectsV2Input{Bucket: r.other.objects.bucket})
	r.must(err)
	if len(out.Contents) != want {
		r.Errorf("the bucket has %d objects, want %d", len(out.Contents), want)
	}
}

func key(sort string) store.Key { return store.Key{Partition: "p", Sort: sort} }

func put(sort string, value []byte) store.Write {
	return store.Put(store.Item{Key: key(sort), Value: value})
}
