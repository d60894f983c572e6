//go:build aws

package scenario

import (
	"context"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bide/infra/emulator"
	"bide/internal/seam/store/dynamo"
)

func TestMain(m *testing.M) { os.Exit(emulator.Main(m)) }

func TestScenariosGoTheSameOnDynamoDB(t *testing.T) {
	each(t, smallScenarios, func(t *testing.T, s *Scenario) {
		backing := emulator.StartStore(t)
		db := dynamodb.NewFromConfig(backing.AWS)
		t.Cleanup(func() {
			// moto copies every table for each transaction, so old ones slow later tests.
			if _, err := db.DeleteTable(context.Background(), &dynamodb.DeleteTableInput{TableName: &backing.Table}); err != nil {
				t.Error(err)
			}
		})
		report, err := s.PlayOn(t.Context(), dynamo.New(dynamo.Config{DynamoDB: db, S3: s3.NewFromConfig(backing.AWS), Table: backing.Table, Bucket: backing.Bucket}))
		checkReport(t, s, report, err)
	})
}
