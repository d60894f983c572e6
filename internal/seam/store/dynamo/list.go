package dynamo

import (
	"context"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
)

// maxBatchKeys is the most keys that BatchGetItem takes.
const maxBatchKeys = 100

// List implements store.Store.
func (s *Store) List(ctx context.Context, l store.Listing) (store.Page, error) {
	if err := rules.CheckListing(l); err != nil {
		return store.Page{}, err
	}
	if l.Below != "" && l.From >= l.Below {
		return store.Page{}, nil
	}
	keys, err := fromShards(listShards, func(shard int) ([]store.Key, error) { return s.listShard(ctx, l, shard) })
	if err != nil {
		return store.Page{}, err
	}
	slices.SortFunc(keys, func(a, b store.Key) int { return strings.Compare(b.Partition, a.Partition) })
	var next string
	if len(keys) > l.Limit {
		keys = keys[:l.Limit]
		next = keys[l.Limit-1].Partition
	}
	rows, err := s.getRows(ctx, keys)
	if err != nil {
		return store.Page{}, err
	}
	items, err := s.loadAll(ctx, rows)
	if err != nil {
		return store.Page{}, err
	}
	items = slices.DeleteFunc(items, func(item store.Item) bool { return item.Groups[l.Index] != l.Group })
	return store.Page{Items: items, Next: next}, nil
}

// fromShards reads all shards at once, and joins what they give.
func fromShards[T any](shards int, read func(shard int) ([]T, error)) ([]T, error) {
	parts := make([][]T, shards)
	err := inParallel(shards, func(shard int) (err error) {
		parts[shard], err = read(shard)
		return err
	})
	return slices.Concat(parts...), err
}

// listShard returns more keys than the limit, if the shard has them, which tells that there is a next page.
func (s *Store) listShard(ctx context.Context, l store.Listing, shard int) ([]store.Key, error) {
	condition := attrGroups[l.Index] + " = :group"
	values := row{":group": groupShard(l.Group, shard)}
	switch {
	case l.From != "" && l.Below != "":
		condition += " AND " + attrPartition + " BETWEEN :from AND :below"
		values[":from"] = text(l.From)
		values[":below"] = text(l.Below)
	case l.From != "":
		condition += " AND " + attrPartition + " >= :from"
		values[":from"] = text(l.From)
	case l.Below != "":
		condition += " AND " + attrPartition + " < :below"
		values[":below"] = text(l.Below)
	}
	input := &dynamodb.QueryInput{
		IndexName: &listIndexes[l.Index], ScanIndexForward: new(false),
		KeyConditionExpression: &condition, ExpressionAttributeValues: values,
	}
	var keys []store.Key
	// BETWEEN includes Below, so one row may be wasted.
	wanted := min(l.Limit, maxPageRows) + 2
	err := s.query(ctx, input, wanted, func(rows []row) (int, error) {
		for _, r := range rows {
			if key := r.key(); key.Partition != l.Below {
				keys = append(keys, key)
			}
		}
		if len(keys) > l.Limit {
			return 0, nil
		}
		return wanted, nil
	})
	return keys, err
}

// getRows reads the keys consistently, and returns a row for each, in order.
func (s *Store) getRows(ctx context.Context, keys []store.Key) ([]row, error) {
	found := make(map[store.Key]row, len(keys))
	for batch := range slices.Chunk(keys, maxBatchKeys) {
		request := types.KeysAndAttributes{ConsistentRead: new(true)}
		for _, key := range batch {
			request.Keys = append(request.Keys, keyRow(key))
		}
		// This ends, since a call that reads no key at all is an error.
		for attempt := 1; ; attempt++ {
			out, err := s.db.BatchGetItem(ctx, &dynamodb.BatchGetItemInput{RequestItems: map[string]types.KeysAndAttributes{*s.table: request}})
			if err != nil {
				return nil, err
			}
			for _, item := range out.Responses[*s.table] {
				found[row(item).key()] = item
			}
			request.Keys = out.UnprocessedKeys[*s.table].Keys
			if len(request.Keys) == 0 {
				break
			}
			if err := backOff(ctx, attempt); err != nil {
				return nil, err
			}
		}
	}
	rows := make([]row, len(keys))
	for i, key := range keys {
		rows[i] = found[key]
	}
	return rows, nil
}
