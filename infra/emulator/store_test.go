//go:build aws

package emulator_test

import (
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"bide/infra/emulator"
	"bide/internal/seam/store"
)

func TestMain(m *testing.M) { os.Exit(emulator.Main(m)) }

func TestEachStoreIsFreshAndFollowsTheTemplate(t *testing.T) {
	first, second := emulator.StartStore(t), emulator.StartStore(t)
	if first.Table == second.Table || first.Bucket == second.Bucket {
		t.Fatalf("two stores share a table or bucket: %s, %s", first.Table, first.Bucket)
	}
	table, err := dynamodb.NewFromConfig(second.AWS).DescribeTable(t.Context(), &dynamodb.DescribeTableInput{TableName: &second.Table})
	if err != nil {
		t.Fatal(err)
	}
	if got := len(table.Table.GlobalSecondaryIndexes); got != store.Indexes+1 {
		t.Errorf("the table has %d indexes, want the due index and %d for listing", got, store.Indexes)
	}
	lifecycle, err := s3.NewFromConfig(second.AWS).GetBucketLifecycleConfiguration(t.Context(), &s3.GetBucketLifecycleConfigurationInput{Bucket: &second.Bucket})
	if err != nil {
		t.Fatal(err)
	}
	if len(lifecycle.Rules) == 0 {
		t.Error("the bucket has no lifecycle rules")
	}
}
