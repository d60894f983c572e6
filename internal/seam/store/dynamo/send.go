package dynamo

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb/types"
	"github.com/aws/smithy-go"
	smithyhttp "github.com/aws/smithy-go/transport/http"

	"bide/internal/seam/store"
)

const maxAttempts = 12

var errOvertaken = errors.New("an answer from DynamoDB was lost and the item has changed since, so the commit may or may not have been made")

// outcome is what is known of changes that were sent.
type outcome int

const (
	notMade         outcome = iota
	made                    // by the last attempt
	settled                 // an answer was lost and then a condition failed: only a read tells what the items hold
	perhapsUnderWay         // an answer was lost, and that attempt may still land
)

// send tries the changes until DynamoDB makes or refuses them. It retries in
// place of the SDK, which does not tell whether an earlier attempt may have landed.
func (s *Store) send(ctx context.Context, changes []change) (outcome, error) {
	result := notMade
	token := rand.Text()
	// beforeToken is what was known when the token was drawn.
	beforeToken := notMade
	for attempt := 1; ; attempt++ {
		err := s.sendOnce(ctx, changes, token)
		if err == nil {
			return made, nil
		}
		if !wasRefused(err) {
			result = perhapsUnderWay
		}
		var retry bool
		if reasons := reasonsOf(err); len(reasons) != len(changes) {
			retry = s.db.Options().Retryer.IsErrorRetryable(err)
		} else {
			switch judge(changes, reasons) {
			case alreadyMade:
				return settled, nil
			case conflict:
				// Had an attempt with this token been made, DynamoDB would have answered with its success.
				if result == notMade || isTransaction(changes) && beforeToken == notMade {
					return notMade, store.ErrConflict
				}
				return settled, errOvertaken
			case tryAgain:
				if err := s.note(ctx, changes); err != nil {
					return result, err
				}
				// The conditions may differ now, and a token stands for one exact request.
				retry = true
				token = rand.Text()
				beforeToken = result
			}
		}
		if !retry {
			return result, err
		}
		if attempt == maxAttempts {
			return result, fmt.Errorf("after %d attempts: %w", attempt, err)
		}
		if ended := backOff(ctx, attempt); ended != nil {
			return result, errors.Join(ended, err)
		}
	}
}

// isTransaction is true of a value in an object too, though that costs twice as much: it needs the token.
// Otherwise a retry could put the item a second time, after someone had replaced it and deleted the object.
func isTransaction(changes []change) bool { return len(changes) > 1 || changes[0].hasObject() }

func (s *Store) sendOnce(ctx context.Context, changes []change, token string) error {
	once := func(o *dynamodb.Options) { o.Retryer = aws.NopRetryer{} }
	if isTransaction(changes) {
		input := &dynamodb.TransactWriteItemsInput{ClientRequestToken: &token}
		for i := range changes {
			input.TransactItems = append(input.TransactItems, changes[i].action(s.table))
		}
		_, err := s.db.TransactWriteItems(ctx, input, once)
		return err
	}
	c := &changes[0]
	condition, values := c.condition()
	if c.Op == store.OpDelete {
		_, err := s.db.DeleteItem(ctx, &dynamodb.DeleteItemInput{
			TableName: s.table, Key: keyRow(c.Key),
			ConditionExpression: condition, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: showItem,
		}, once)
		return err
	}
	_, err := s.db.PutItem(ctx, &dynamodb.PutItemInput{
		TableName: s.table, Item: itemRow(c.Item),
		ConditionExpression: condition, ExpressionAttributeValues: values, ReturnValuesOnConditionCheckFailure: showItem,
	}, once)
	return err
}

// wasRefused says whether DynamoDB answered that it did nothing.
func wasRefused(err error) bool {
	if response, ok := errors.AsType[*smithyhttp.ResponseError](err); ok && response.HTTPStatusCode() >= http.StatusInternalServerError {
		return false
	}
	answer, ok := errors.AsType[smithy.APIError](err)
	return ok && answer.ErrorFault() != smithy.FaultServer && answer.ErrorCode() != "TransactionInProgressException"
}

// The codes of cancellation reasons.
const (
	codeNone            = "None"
	codeConditionFailed = "ConditionalCheckFailed"
	codeConflict        = "TransactionConflict"
	codeThrottled       = "ThrottlingError"
	codeOverProvision   = "ProvisionedThroughputExceeded"
)

// reasonsOf returns a reason for each change, for a plain write as for a transaction, or none for other errors.
func reasonsOf(err error) []types.CancellationReason {
	if cancelled, ok := errors.AsType[*types.TransactionCanceledException](err); ok {
		return cancelled.CancellationReasons
	}
	if failed, ok := errors.AsType[*types.ConditionalCheckFailedException](err); ok {
		return []types.CancellationReason{{Code: new(codeConditionFailed), Item: failed.Item}}
	}
	if _, ok := errors.AsType[*types.TransactionConflictException](err); ok {
		return []types.CancellationReason{{Code: new(codeConflict)}}
	}
	return nil
}

// verdict is what a reason calls for. Of several, the greatest counts.
type verdict int

const (
	tryAgain verdict = iota
	giveUp
	conflict
	alreadyMade
)

// judge reads the reasons. If it calls for another attempt, it notes in the changes which objects that would replace.
func judge(changes []change, reasons []types.CancellationReason) verdict {
	v := tryAgain
	for i, reason := range reasons {
		c := &changes[i]
		current := row(reason.Item)
		switch code := aws.ToString(reason.Code); {
		case code == codeNone, code == codeConflict, code == codeThrottled, code == codeOverProvision:
		case code != codeConditionFailed:
			v = max(v, giveUp)
		case current.version() == c.Version:
			v = alreadyMade
		case !c.holdsFor(current):
			v = max(v, conflict)
		}
	}
	if v != tryAgain {
		return v
	}
	for i, reason := range reasons {
		if current := row(reason.Item); current.inObject() {
			changes[i].replaces = current.version()
		}
	}
	return v
}
