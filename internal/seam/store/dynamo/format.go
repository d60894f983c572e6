package dynamo

import (
	"fmt"
	"hash/crc32"
	"strconv"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"bide/internal/seam/store"
	"bide/internal/seam/store/rules"
)

// The attributes. Their names count towards the size that a write is billed by.
const (
	attrPartition = "pk"
	attrSort      = "sk"
	attrVersion   = "n"
	attrValue     = "v"
	attrDeflated  = "z" // the value, where compressing it saves a write unit
	attrInObject  = "o" // present if the value is in S3
	attrDueShard  = "ds"
	attrDue       = "dt" // duePlace
	attrSweeps    = "w"
	attrExpires   = "x"   // Unix milliseconds
	attrTTL       = "ttl" // the same in seconds, for DynamoDB
)

var (
	attrGroups  = [store.Indexes]string{"g0", "g1", "g2", "g3"} // the group, "#" and the shard
	listIndexes = [store.Indexes]string{"list0", "list1", "list2", "list3"}
)

const dueIndex = "due"

// Shards spread each index key over DynamoDB's partitions. They are part of the stored format, as is shardOf.
const (
	listShards = 8
	// dueShards is greater, since a run that waits writes to the due index four times.
	dueShards = 16
)

// maxInlineBytes is the longest value that stays in the table.
const maxInlineBytes = 64 << 10

func shardOf(partition string, shards uint32) int {
	return int(crc32.ChecksumIEEE([]byte(partition)) % shards)
}

func dueShard(shard int) types.AttributeValue { return text(strconv.Itoa(shard)) }

// dueTimeDigits is the length of the time in a duePlace.
const dueTimeDigits = 16

// duePlace is the due index's sort key: text that sorts by Unix milliseconds, and then by partition key.
// With the time alone, a reader could not start in the middle of a millisecond's entries.
func duePlace(at time.Time, partition string) types.AttributeValue {
	return text(fmt.Sprintf("%0*x%s", dueTimeDigits, uint64(at.UnixMilli())^(1<<63), partition))
}

func groupShard(group string, shard int) types.AttributeValue {
	return text(group + "#" + strconv.Itoa(shard))
}

// row is an item as DynamoDB has it. An empty row is an absent item.
type row map[string]types.AttributeValue

func text(s string) types.AttributeValue { return &types.AttributeValueMemberS{Value: s} }

func number(n int64) types.AttributeValue {
	return &types.AttributeValueMemberN{Value: strconv.FormatInt(n, 10)}
}

func keyRow(key store.Key) row {
	return row{attrPartition: text(key.Partition), attrSort: text(key.Sort)}
}

func needsObject(value []byte) bool { return len(value) > maxInlineBytes }

func itemRow(item store.Item) row {
	r := keyRow(item.Key)
	r[attrVersion] = number(int64(item.Version))
	if !item.Due.IsZero() {
		r[attrDueShard], r[attrDue] = dueShard(shardOf(item.Partition, dueShards)), duePlace(rules.RoundUp(item.Due), item.Partition)
	}
	if item.Sweeps != 0 {
		r[attrSweeps] = number(int64(item.Sweeps))
	}
	if !item.Expires.IsZero() {
		r[attrExpires], r[attrTTL] = number(rules.RoundUp(item.Expires).UnixMilli()), number(item.Expires.Unix()+1)
	}
	for i, group := range item.Groups {
		if group != "" {
			r[attrGroups[i]] = groupShard(group, shardOf(item.Partition, listShards))
		}
	}
	if needsObject(item.Value) {
		r[attrInObject] = &types.AttributeValueMemberBOOL{Value: true}
	} else if len(item.Value) > 0 {
		r.setValue(item.Value)
	}
	return r
}

// item returns what the row holds, which lacks the value if that is in an object.
func (r row) item() (store.Item, error) {
	item := store.Item{
		Key: r.key(), Version: r.version(), Sweeps: int(r.number(attrSweeps)),
		Due: r.due(), Expires: r.time(attrExpires),
	}
	for i, attr := range attrGroups {
		group := r.text(attr)
		item.Groups[i] = group[:max(len(group)-len("#0"), 0)]
	}
	var err error
	item.Value, err = r.value()
	return item, err
}

func (r row) due() time.Time {
	place := r.text(attrDue)
	if len(place) < dueTimeDigits {
		return time.Time{}
	}
	ms, _ := strconv.ParseUint(place[:dueTimeDigits], 16, 64) // duePlace wrote it.
	return time.UnixMilli(int64(ms ^ (1 << 63))).UTC()
}

func (r row) key() store.Key {
	return store.Key{Partition: r.text(attrPartition), Sort: r.text(attrSort)}
}

func (r row) version() store.Version { return store.Version(r.number(attrVersion)) }

func (r row) inObject() bool { return r[attrInObject] != nil }

func (r row) text(attr string) string {
	if s, ok := r[attr].(*types.AttributeValueMemberS); ok {
		return s.Value
	}
	return ""
}

func (r row) number(attr string) int64 {
	if n, ok := r[attr].(*types.AttributeValueMemberN); ok {
		parsed, _ := strconv.ParseInt(n.Value, 10, 64) // DynamoDB gives back the integer that itemRow wrote.
		return parsed
	}
	return 0
}

func (r row) time(attr string) time.Time {
	if r[attr] == nil {
		return time.Time{}
	}
	return time.UnixMilli(r.number(attr)).UTC()
}
