package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"bide/infra/emulator/cfn"
)

// partition is one partition key of the table, or of one of its indexes.
type partition struct{ index, key string }

type units struct{ read, write float64 }

// table follows what the table holds, and bills each call as DynamoDB would.
type table struct {
	// indexes has each index's partition and sort attribute.
	indexes map[string][2]string
	items   map[[2]string]item
	used    map[partition]units
}

// newTable returns an empty table with the template's indexes.
func newTable(templatePath string) (*table, error) {
	text, err := os.ReadFile(templatePath)
	if err != nil {
		return nil, err
	}
	template, err := cfn.Parse(text)
	if err != nil {
		return nil, err
	}
	var indexes []struct {
		IndexName  string
		KeySchema  [2]struct{ AttributeName string }
		Projection struct{ ProjectionType string }
	}
	text, err = json.Marshal(template.Resources["Table"].Properties["GlobalSecondaryIndexes"])
	if err = errors.Join(err, json.Unmarshal(text, &indexes)); err != nil {
		return nil, err
	}
	t := &table{indexes: map[string][2]string{}, items: map[[2]string]item{}, used: map[partition]units{}}
	for _, index := range indexes {
		if index.Projection.ProjectionType != "KEYS_ONLY" {
			return nil, fmt.Errorf("index %s holds more than keys, which is not counted", index.IndexName)
		}
		t.indexes[index.IndexName] = [2]string{index.KeySchema[0].AttributeName, index.KeySchema[1].AttributeName}
	}
	return t, nil
}

func keyOf(i item) [2]string { return [2]string{i["pk"].S, i["sk"].S} }

// write is a put if it has an Item, and else a delete or a check of its Key.
type write struct{ Item, Key item }

// bill counts one call. It is paid for even if its condition failed, so that it was not made.
func (t *table) bill(operation string, body, answer []byte, made bool) error {
	var request struct {
		write
		TransactItems             []map[string]write
		IndexName                 string
		ConsistentRead            bool
		ExpressionAttributeValues item
	}
	var page struct{ Items []item }
	if err := errors.Join(json.Unmarshal(body, &request), json.Unmarshal(answer, &page)); err != nil {
		return err
	}
	switch operation {
	case "GetItem":
		t.add(partition{key: request.Key["pk"].S}, units{read: readUnits(t.items[keyOf(request.Key)].size(), request.ConsistentRead)})
	case "Query":
		bytes, values := 0, request.ExpressionAttributeValues
		for _, found := range page.Items {
			bytes += found.size()
		}
		t.add(partition{request.IndexName, values[":partition"].S + values[":shard"].S + values[":group"].S}, units{read: readUnits(bytes, request.ConsistentRead)})
	case "PutItem", "DeleteItem":
		t.billWrite(request.write, alone)
		if made {
			t.apply(request.write)
		}
	case "TransactWriteItems":
		for _, action := range request.TransactItems {
			for kind, w := range action {
				t.billWrite(w, inTransaction)
				if made && kind != "ConditionCheck" {
					t.apply(w)
				}
			}
		}
	default:
		return fmt.Errorf("the units of %s are not counted", operation)
	}
	return nil
}

func (w write) key() [2]string {
	if w.Item != nil {
		return keyOf(w.Item)
	}
	return keyOf(w.Key)
}

// How many times over a write's units are billed.
const (
	alone         = 1
	inTransaction = 2
)

// billWrite bills the table for the larger of the item's sizes before and after. It comes before apply.
func (t *table) billWrite(w write, factor float64) {
	key := w.key()
	t.add(partition{key: key[0]}, units{write: factor * writeUnits(max(t.items[key].size(), w.Item.size()))})
}

// apply changes the item, and bills the indexes that change with it. An index is written once, also by a transaction.
func (t *table) apply(w write) {
	key := w.key()
	before, after := t.items[key], w.Item
	for name, attributes := range t.indexes {
		hash, sort := attributes[0], attributes[1]
		was, is := before.only("pk", "sk", hash, sort), after.only("pk", "sk", hash, sort)
		if was[hash].S == is[hash].S && was[sort].S == is[sort].S {
			continue
		}
		for _, entry := range []item{was, is} {
			if entry != nil {
				t.add(partition{name, entry[hash].S}, units{write: writeUnits(entry.size())})
			}
		}
	}
	if after == nil {
		delete(t.items, key)
	} else {
		t.items[key] = after
	}
}

func (t *table) add(p partition, more units) {
	t.used[p] = units{t.used[p].read + more.read, t.used[p].write + more.write}
}

// endRetention bills the deletion of a partition's items. Those with a TTL go for nothing.
func (t *table) endRetention(partitionKey string) {
	for key, kept := range t.items {
		if key[0] == partitionKey && kept["ttl"].N == "" {
			deletion := write{Key: kept}
			t.billWrite(deletion, alone)
			t.apply(deletion)
		}
	}
}
