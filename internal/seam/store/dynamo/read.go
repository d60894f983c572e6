package dynamo

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	s3types "github.com/aws/aws-sdk-go-v2/service/s3/types"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
)

// Get implements store.Store.
func (s *Store) Get(ctx context.Context, key store.Key) (store.Item, error) {
	if rules.CheckKey(key) != nil {
		return store.Item{}, store.ErrNotFound
	}
	r, err := s.getRow(ctx, key)
	if err != nil {
		return store.Item{}, err
	}
	item, err := s.load(ctx, r)
	if err == nil && item.Version == store.Absent {
		err = store.ErrNotFound
	}
	return item, err
}

// Range implements store.Store.
func (s *Store) Range(ctx context.Context, r store.Range) ([]store.Item, error) {
	if err := rules.CheckRange(r); err != nil {
		return nil, err
	}
	input := &dynamodb.QueryInput{
		ConsistentRead:            new(true),
		KeyConditionExpression:    new(attrPartition + " = :partition"),
		ExpressionAttributeValues: row{":partition": text(r.Partition)},
	}
	if r.Prefix != "" {
		*input.KeyConditionExpression += " AND begins_with(" + attrSort + ", :prefix)"
		input.ExpressionAttributeValues[":prefix"] = text(r.Prefix)
	}
	// DynamoDB refuses a start that the key condition does not cover.
	if r.After != "" && strings.HasPrefix(r.After, r.Prefix) {
		input.ExclusiveStartKey = keyRow(store.Key{Partition: r.Partition, Sort: r.After})
	} else if r.After > r.Prefix {
		return nil, nil
	}
	var items []store.Item
	err := s.query(ctx, input, r.Limit, func(rows []row) (int, error) {
		loaded, err := s.loadAll(ctx, rows)
		items = append(items, loaded...)
		return r.Limit - len(items), err
	})
	if err != nil {
		return nil, err
	}
	return items, nil
}

// maxPageRows is more rows than fit in DynamoDB's page of 1 MB.
const maxPageRows = 1 << 20

// query reads pages of at most wanted rows. take gets each, and says how many rows it wants next.
func (s *Store) query(ctx context.Context, input *dynamodb.QueryInput, wanted int, take func([]row) (int, error)) error {
	input.TableName = s.table
	for wanted > 0 {
		input.Limit = new(int32(min(wanted, maxPageRows)))
		out, err := s.db.Query(ctx, input)
		if err != nil {
			return err
		}
		rows := make([]row, len(out.Items))
		for i, item := range out.Items {
			rows[i] = item
		}
		wanted, err = take(rows)
		if err != nil || len(out.LastEvaluatedKey) == 0 {
			return err
		}
		input.ExclusiveStartKey = out.LastEvaluatedKey
	}
	return nil
}

func (s *Store) getRow(ctx context.Context, key store.Key) (row, error) {
	out, err := s.db.GetItem(ctx, &dynamodb.GetItemInput{TableName: s.table, Key: keyRow(key), ConsistentRead: new(true)})
	if err != nil {
		return nil, err
	}
	return out.Item, nil
}

// load returns the row's item with its value. If a commit has deleted the object
// meanwhile, it returns the item as it is now. The version is Absent if there is none.
func (s *Store) load(ctx context.Context, r row) (store.Item, error) {
	for r.inObject() {
		item, err := r.item()
		if err != nil {
			return store.Item{}, err
		}
		value, err := s.objects.get(ctx, item.Key, item.Version)
		if err == nil {
			item.Value = value
			return item, nil
		}
		if _, gone := errors.AsType[*s3types.NoSuchKey](err); !gone {
			return store.Item{}, err
		}
		if r, err = s.getRow(ctx, item.Key); err != nil {
			return store.Item{}, err
		}
		if r.version() != item.Version {
			continue
		}
		// The bucket's lifecycle rule may come before the table's TTL.
		if !item.Expires.IsZero() && time.Now().After(item.Expires) {
			return store.Item{}, nil
		}
		return store.Item{}, fmt.Errorf("the value of %q is missing: bucket %s has no object %s", item.Key, *s.objects.bucket, *objectKey(item.Key, item.Version))
	}
	return r.item()
}

// loadAll loads the rows in order, and leaves out the items that are absent.
func (s *Store) loadAll(ctx context.Context, rows []row) ([]store.Item, error) {
	items := make([]store.Item, len(rows))
	var large []int
	var err error
	for i, r := range rows {
		if r.inObject() {
			large = append(large, i)
			continue
		}
		if items[i], err = r.item(); err != nil {
			return nil, err
		}
	}
	err = inParallel(len(large), func(i int) (err error) {
		items[large[i]], err = s.load(ctx, rows[large[i]])
		return err
	})
	return slices.DeleteFunc(items, func(item store.Item) bool { return item.Version == store.Absent }), err
}
