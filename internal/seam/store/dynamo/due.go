package dynamo

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
)

// Due implements store.Store.
func (s *Store) Due(ctx context.Context, after store.DueEntry, until time.Time, limit int) ([]store.DueEntry, error) {
	if err := rules.CheckLimit(limit); err != nil {
		return nil, err
	}
	after = rules.DueStart(after)
	if after.At.After(until) {
		return nil, nil
	}
	entries, err := fromShards(dueShards, func(shard int) ([]store.DueEntry, error) { return s.dueInShard(ctx, shard, after, until, limit) })
	if err != nil {
		return nil, err
	}
	return earliest(entries, limit), nil
}

// dueInShard reads the first and the last place of its answer whole, because DynamoDB
// promises no order among the entries of one partition that are due at the same time.
func (s *Store) dueInShard(ctx context.Context, shard int, after store.DueEntry, until time.Time, limit int) ([]store.DueEntry, error) {
	input := &dynamodb.QueryInput{
		IndexName:              new(dueIndex),
		KeyConditionExpression: new(attrDueShard + " = :shard AND " + attrDue + " BETWEEN :from AND :until"),
		ExpressionAttributeValues: row{
			":shard": dueShard(shard),
			":from":  duePlace(after.At, after.Key.Partition),
			// No partition key is empty, so this lies just before the next millisecond's entries.
			":until": duePlace(until.Add(time.Millisecond), ""),
		},
	}
	var entries []store.DueEntry
	// Two more than the limit: the entry to start after, and one to show that the last place is over.
	wanted := min(limit, maxPageRows) + 2
	err := s.query(ctx, input, wanted, func(rows []row) (int, error) {
		var entry store.DueEntry
		for _, r := range rows {
			entry = store.DueEntry{At: r.due(), Key: r.key()}
			if compareEntries(entry, after) > 0 {
				entries = append(entries, entry)
			}
		}
		entries = earliest(entries, limit)
		if len(entries) == limit && comparePlaces(entry, entries[limit-1]) > 0 {
			return 0, nil
		}
		wanted = min(4*wanted, maxPageRows)
		return wanted, nil
	})
	return entries, err
}

func earliest(entries []store.DueEntry, limit int) []store.DueEntry {
	slices.SortFunc(entries, compareEntries)
	return entries[:min(len(entries), limit)]
}

func comparePlaces(a, b store.DueEntry) int {
	return cmp.Or(a.At.Compare(b.At), cmp.Compare(a.Key.Partition, b.Key.Partition))
}

func compareEntries(a, b store.DueEntry) int {
	return cmp.Or(comparePlaces(a, b), cmp.Compare(a.Key.Sort, b.Key.Sort))
}
