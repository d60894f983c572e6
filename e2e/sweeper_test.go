//go:build aws

package e2e

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bide/internal/ledger"
	"bide/internal/seam/store"
	"bide/internal/seam/store/dynamo"
)

func TestSweepRecoversAnItemWhoseValueIsInTheBucket(t *testing.T) {
	c, s := connectToStack(t, swept)
	// The worker deletes the request to dispatch an empty queue, whatever its value.
	key := store.Key{Partition: ledger.QueuePartition(c.unique, "throttle", "key"), Sort: ledger.DispatchSort}
	_, err := s.store().Commit(t.Context(), store.Put(store.Item{Key: key, Value: []byte(c.unique + largeBody), Due: time.Now(), Expires: tomorrow()}))
	check(t, err)
	s.poll(t, "the item and its objects to go", func() bool {
		_, err := s.store().Get(t.Context(), key)
		return errors.Is(err, store.ErrNotFound) && !strings.Contains(s.scanBuckets(t), c.unique)
	})
}

func TestSweepDeletesAnObjectThatADeadWriterLeft(t *testing.T) {
	c, s := connectToStack(t, swept)
	backing := s.Store()
	// This writer's calls end with the upload, as if it had died then.
	dying := s.AWS.Copy()
	dying.HTTPClient = beforeTransactions{}
	writer := dynamo.New(dynamo.Config{DynamoDB: dynamodb.NewFromConfig(dying), S3: s3.NewFromConfig(dying), Table: backing.Table, Bucket: backing.Bucket})
	if _, err := writer.Commit(t.Context(), store.Put(store.Item{Key: ledger.InRun(c.unique, "page"), Value: []byte(c.unique + largeBody)})); err == nil {
		t.Fatal("the commit was made")
	}
	contains(t, "the bucket", s.scanBuckets(t), c.unique)

	s.ageLooseObjects(t, c.unique)
	s.poll(t, "the object to go", func() bool { return !strings.Contains(s.scanBuckets(t), c.unique) })
}

// ageLooseObjects stands for the hour after which the sweep deletes what dead writers left of a run.
func (s stack) ageLooseObjects(t *testing.T, run string) {
	t.Helper()
	db, table := dynamodb.NewFromConfig(s.AWS), s.Store().Table
	for pages := dynamodb.NewScanPaginator(db, &dynamodb.ScanInput{
		TableName: &table, FilterExpression: new("contains(ofPk, :run)"),
		ExpressionAttributeValues: map[string]types.AttributeValue{":run": &types.AttributeValueMemberS{Value: run}},
	}); pages.HasMorePages(); {
		page, err := pages.NextPage(t.Context())
		check(t, err)
		for _, note := range page.Items {
			note["noted"] = &types.AttributeValueMemberN{Value: fmt.Sprint(time.Now().Add(-time.Hour).UnixMilli())}
			_, err = db.PutItem(t.Context(), &dynamodb.PutItemInput{TableName: &table, Item: note})
			check(t, err)
		}
	}
}

// beforeTransactions is an HTTP client that makes every call but a transaction, and never says what became of that.
type beforeTransactions struct{}

func (beforeTransactions) Do(r *http.Request) (*http.Response, error) {
	if strings.HasSuffix(r.Header.Get("X-Amz-Target"), "TransactWriteItems") {
		return nil, context.Canceled
	}
	return http.DefaultClient.Do(r)
}
