// Package aws is the wiring that the Lambda functions share. It builds the
// service from the environment that template.yaml gives them.
package aws

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"time"
	_ "time/tzdata" // Workflows name time zones, which Lambda's image need not have.

	"github.com/aws/aws-lambda-go/lambda"
	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/service/dynamodb"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	"github.com/aws/aws-sdk-go-v2/service/secretsmanager"

	"bide/internal/base/budget"
	"bide/internal/entry/runtime/aws/vault"
	"bide/internal/seam/metrics/emf"
	"bide/internal/seam/store/dynamo"
	awswake "bide/internal/seam/wake/aws"
	"bide/internal/service"
	"bide/internal/service/notify"
	"bide/internal/service/worker"
)

// tickGrace allows for Scheduler, which may be two minutes late, and for the sweep that makes up for a lost tick.
const tickGrace = 3 * time.Minute

// indexLag allows for DynamoDB's indexes, which are normally a fraction of a second behind, but have no bound.
const indexLag = 2 * time.Second

// outsideHeap is the memory that Go does not count: the program itself, and what Lambda runs beside it.
const outsideHeap = 40 << 20

// Runtime is one function's view of the stack.
type Runtime struct {
	Settings
	// Log writes JSON lines, which Lambda passes to CloudWatch.
	Log *slog.Logger
	// AWS acts as the function's role.
	AWS aws.Config
	// Budget follows the function's memory size.
	Budget *budget.Budget
}

// Start builds a function's handler, once a cold start, and serves its invocations. It does not return.
func Start[Handler any](build func(context.Context, Runtime) (Handler, error)) {
	log := slog.New(slog.NewJSONHandler(os.Stdout, nil))
	slog.SetDefault(log)
	exitOn := func(err error) {
		if err != nil {
			log.Error("the function cannot start", "error", err)
			os.Exit(1)
		}
	}
	ctx := context.Background()
	settings, err := readSettings()
	exitOn(err)
	sdk, err := config.LoadDefaultConfig(ctx)
	exitOn(err)
	handler, err := build(ctx, Runtime{Settings: settings, Log: log, AWS: sdk, Budget: budget.ForFunction(budget.Enforce(outsideHeap))})
	exitOn(err)
	lambda.Start(handler)
}

// Executor is what acts on the outside world. It is an interface so that only the worker links the real one.
type Executor interface {
	worker.Tasks
	notify.Notifier
}

// Store returns the store in the stack's table and bucket.
func (r Runtime) Store() *dynamo.Store {
	return dynamo.New(dynamo.Config{DynamoDB: dynamodb.NewFromConfig(r.AWS), S3: s3.NewFromConfig(r.AWS), Table: r.table, Bucket: r.bucket})
}

// Service returns the service on the stack's table, bucket, timers and secrets. Only the worker needs an executor.
func (r Runtime) Service(executor Executor) *service.Service {
	return service.New(service.Config{
		Store:       r.Store(),
		Waker:       awswake.New(r.AWS, r.wakes),
		Vault:       vault.New(r.AWS, r.secretsPath),
		Tasks:       executor,
		Notifier:    executor,
		SendsMail:   r.MailFrom != "",
		ExpireItems: true,
		PublicURL:   r.publicURL,
		Lease:       r.lease,
		Budget:      r.Budget,
		IndexLag:    indexLag,
		BulkWidth:   16,
		TickGrace:   tickGrace,
		Metrics:     observer{emf.Lines{Out: os.Stdout, Stack: r.stack}, r.wakes},
		Log:         r.Log,
	})
}

// AdminToken reads the token that the stack generated.
func (r Runtime) AdminToken(ctx context.Context) (string, error) {
	return r.secret(ctx, "BIDE_ADMIN_TOKEN_ARN", r.adminTokenARN)
}

// SMTPURL reads the mail server's URL, which is empty if the stack has none.
func (r Runtime) SMTPURL(ctx context.Context) (string, error) {
	if r.smtpSecretARN == "" {
		return "", nil
	}
	return r.secret(ctx, "BIDE_SMTP_SECRET_ARN", r.smtpSecretARN)
}

func (r Runtime) secret(ctx context.Context, variable, arn string) (string, error) {
	secret, err := secretsmanager.NewFromConfig(r.AWS).GetSecretValue(ctx, &secretsmanager.GetSecretValueInput{SecretId: &arn})
	if err != nil {
		return "", fmt.Errorf("read the secret that %s names: %w", variable, err)
	}
	return aws.ToString(secret.SecretString), nil
}
