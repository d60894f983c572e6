package main

import (
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"maps"
	"strings"
	"testing"
)

const templatePath = "../../template.yaml"

func TestCallsAreBilledByDynamoDBsRules(t *testing.T) {
	table, err := newTable(templatePath)
	if err != nil {
		t.Fatal(err)
	}
	const key = `"pk":{"S":"p"},"sk":{"S":"s"}`
	sized := func(bytes int, more string) string {
		return fmt.Sprintf(`{"Item":{%s,"v":{"S":%q}%s}}`, key, strings.Repeat("x", bytes-len("pkpsksv")), more)
	}
	own := partition{key: "p"}
	a := partition{"list0", "a"}
	b := partition{"list0", "b"}
	for _, c := range []struct {
		rule, operation, body string
		refused               bool
		want                  map[partition]units
	}{
		{"a whole KB is one unit", "PutItem", sized(1024, ""), false, map[partition]units{own: {write: 1}}},
		{"a started KB is another", "PutItem", sized(4097, ""), false, map[partition]units{own: {write: 5}}},
		{"reads go by 4 KB", "GetItem", `{"ConsistentRead":true,"Key":{` + key + `}}`, false, map[partition]units{own: {read: 2}}},
		{"a failed condition pays", "PutItem", sized(10, `,"g0":{"S":"a"}`), true, map[partition]units{own: {write: 5}}},
		{"the larger size counts", "PutItem", sized(10, `,"g0":{"S":"a"}`), false, map[partition]units{own: {write: 5}, a: {write: 1}}},
		{"an entry that stays is free", "PutItem", sized(20, `,"g0":{"S":"a"}`), false, map[partition]units{own: {write: 1}}},
		{"a check is a write", "TransactWriteItems", `{"TransactItems":[{"ConditionCheck":{"Key":{` + key + `}}}]}`, false, map[partition]units{own: {write: 2}}},
		{
			"a transaction doubles only the table", "TransactWriteItems", `{"TransactItems":[{"Put":` + sized(10, `,"g0":{"S":"b"}`) + `}]}`, false,
			map[partition]units{own: {write: 2}, a: {write: 1}, b: {write: 1}},
		},
	} {
		clear(table.used)
		if err := table.bill(c.operation, []byte(c.body), []byte("{}"), !c.refused); err != nil || !maps.Equal(table.used, c.want) {
			t.Errorf("%s: got %v, %v; want %v", c.rule, table.used, err, c.want)
		}
	}
	clear(table.used)
	table.endRetention("p")
	if !maps.Equal(table.used, map[partition]units{own: {write: 1}, b: {write: 1}}) {
		t.Errorf("deleting an item without a TTL: got %v", table.used)
	}
}

func TestAPayloadHasItsSizeAndDoesNotCompressToHalf(t *testing.T) {
	order := newPayloads().order()
	var deflated bytes.Buffer
	deflater, _ := flate.NewWriter(&deflated, flate.BestCompression)
	_, err := deflater.Write(order)
	err = errors.Join(err, deflater.Close())
	if err != nil || len(order) != payloadBytes || deflated.Len() < payloadBytes/2 {
		t.Errorf("%d bytes compress to %d; error %v", len(order), deflated.Len(), err)
	}
	t.Logf("%d bytes compress to %d", len(order), deflated.Len())
}
