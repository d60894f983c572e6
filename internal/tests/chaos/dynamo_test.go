//go:build aws

package chaos

import (
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bide/infra/emulator"
	"bide/internal/seam/store/dynamo"
)

func TestMain(m *testing.M) { os.Exit(emulator.Main(m)) }

func TestTheSameHoldsOnDynamoDB(t *testing.T) {
	seen := tally{}
	for seed := uint64(1); seed <= 6 || seen["limit reached"] < 20; seed++ {
		table := emulator.StartStore(t)
		w := newWorld(t.Context(), seed, seen)
		items := dynamo.New(dynamo.Config{DynamoDB: dynamodb.NewFromConfig(table.AWS), S3: s3.NewFromConfig(table.AWS), Table: table.Table, Bucket: table.Bucket})
		w.disk = &disk{ctx: t.Context(), store: items, run: directly}
		playStepped(t, w)
		w.report(t)
	}
}
