// Package dynamo is the store of the AWS runtime: one DynamoDB table, and an
// S3 bucket for the values that are too large for it. template.yaml defines both.
package dynamo

import (
	"context"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"golang.org/x/sync/errgroup"

	"bide/internal/base/times"
	"bide/internal/seam/store"
)

// Config names the table and the bucket, and gives the clients for them.
type Config struct {
	DynamoDB      *dynamodb.Client
	S3            *s3.Client
	Table, Bucket string
}

// Store implements store.Store.
type Store struct {
	db      *dynamodb.Client
	table   *string
	objects objects
}

var _ store.Store = (*Store)(nil)

// New returns a store. It makes no call.
func New(c Config) *Store {
	return &Store{db: c.DynamoDB, table: &c.Table, objects: objects{c.S3, &c.Bucket}}
}

// maxCallsAtOnce is as many connections as the SDK keeps open to one host.
const maxCallsAtOnce = 10

// inParallel calls do for 0 to n-1. After an error it starts no more, but lets
// those under way end, since a write that is cut off has an unknown outcome.
func inParallel(n int, do func(i int) error) error {
	var group errgroup.Group
	var failed atomic.Bool
	group.SetLimit(maxCallsAtOnce)
	for i := range n {
		group.Go(func() (err error) {
			if !failed.Load() {
				if err = do(i); err != nil {
					failed.Store(true)
				}
			}
			return err
		})
	}
	return group.Wait()
}

// backOff waits a random time, whose bound doubles with each attempt made, from 10 ms to 640 ms.
func backOff(ctx context.Context, attempts int) error {
	longest := times.Backoff(5*time.Millisecond, attempts, 640*time.Millisecond)
	return times.Sleep(ctx, rand.N(longest))
}
