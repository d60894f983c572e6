package dynamo

import (
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"

	"bide/internal/seam/store"
)

// change is a write on its way to DynamoDB. Its item has the version of the commit.
//
// To delete the object of a value that it replaces, a change must know that
// there was one, which neither a transaction nor a lost answer tells. So it is
// sent on the condition that there is none. If there is, the refusal shows the
// item, and the change is sent again with replaces set.
type change struct {
	store.Write
	// replaces is the version whose object the change may leave unused, or Absent.
	replaces store.Version
	// noted is what replaces was when the change's objects were noted as loose, or nil.
	noted *store.Version
}

func (c *change) hasObject() bool { return c.Op == store.OpPut && needsObject(c.Value) }

func (c *change) holdsFor(current row) bool { return !c.Conditional || current.version() == c.Expect }

// condition returns the condition expression and its values.
func (c *change) condition() (*string, row) {
	const (
		noObject  = "attribute_not_exists(" + attrInObject + ")"
		atVersion = attrVersion + " = :n"
	)
	version := func(v store.Version) row { return row{":n": number(int64(v))} }
	switch {
	case c.Conditional && c.Expect == store.Absent:
		return new("attribute_not_exists(" + attrPartition + ")"), nil
	case c.Conditional && (c.Op == store.OpCheck || c.replaces == c.Expect):
		return new(atVersion), version(c.Expect)
	case c.Conditional:
		return new(atVersion + " AND " + noObject), version(c.Expect)
	case c.replaces != store.Absent:
		return new(atVersion + " OR " + noObject), version(c.replaces)
	}
	return new(noObject), nil
}

// showItem makes a failed condition return the item as it is.
const showItem = types.ReturnValuesOnConditionCheckFailureAllOld

func (c *change) action(table *string) types.TransactWriteItem {
	condition, values := c.condition()
	switch c.Op {
	case store.OpPut:
		return types.TransactWriteItem{Put: &types.Put{
			TableName: table, Item: itemRow(c.Item),
			ConditionExpression: condition, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: showItem,
		}}
	case store.OpDelete:
		return types.TransactWriteItem{Delete: &types.Delete{
			TableName: table, Key: keyRow(c.Key),
			ConditionExpression: condition, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: showItem,
		}}
	}
	return types.TransactWriteItem{ConditionCheck: &types.ConditionCheck{
		TableName: table, Key: keyRow(c.Key),
		ConditionExpression: condition, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: showItem,
	}}
}
