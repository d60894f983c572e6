package aws

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	awswake "bide/internal/seam/wake/aws"
)

// Settings is what template.yaml tells a function through its environment.
type Settings struct {
	// AllowHosts may be private although a run's data or a redirect names them.
	AllowHosts []string
	// AllowedTargets are the ARNs that steps may reach.
	AllowedTargets []string
	// MailFrom is empty if the stack sends no mail.
	MailFrom string
	// BusARN is the stack's own bus, and FunctionPrefix begins the names of its own functions. Only the worker has them.
	BusARN, FunctionPrefix string
	// SweepAfter is how overdue an item must be for its wake to count as lost.
	SweepAfter time.Duration

	table, bucket, secretsPath   string
	stack, publicURL             string
	adminTokenARN, smtpSecretARN string
	lease                        time.Duration
	wakes                        awswake.Config
}

// readSettings reports every variable that is missing or wrong at once.
func readSettings() (Settings, error) {
	var problems []error
	required := func(name string) string {
		value := os.Getenv(name)
		if value == "" {
			problems = append(problems, fmt.Errorf("%s is not set; template.yaml shows what it should hold", name))
		}
		return value
	}
	seconds := func(name string) time.Duration {
		duration, err := time.ParseDuration(os.Getenv(name) + "s")
		if err != nil || duration <= 0 {
			problems = append(problems, fmt.Errorf("%s is %q, but must be a positive number of seconds", name, os.Getenv(name)))
		}
		return duration
	}
	isSeparator := func(r rune) bool { return r == ',' || unicode.IsSpace(r) }

	settings := Settings{
		AllowHosts:     strings.FieldsFunc(os.Getenv("BIDE_ALLOW_HOSTS"), isSeparator),
		AllowedTargets: strings.FieldsFunc(os.Getenv("BIDE_ALLOWED_TARGETS"), isSeparator),
		MailFrom:       os.Getenv("BIDE_MAIL_FROM"),
		BusARN:         os.Getenv("BIDE_BUS_ARN"),
		FunctionPrefix: os.Getenv("BIDE_FUNCTION_PREFIX"),
		SweepAfter:     seconds("BIDE_SWEEP_AFTER_SECONDS"),
		stack:          required("BIDE_STACK"),
		table:          required("BIDE_TABLE"),
		bucket:         required("BIDE_BUCKET"),
		secretsPath:    required("BIDE_SECRETS_PATH"),
		adminTokenARN:  os.Getenv("BIDE_ADMIN_TOKEN_ARN"),
		smtpSecretARN:  os.Getenv("BIDE_SMTP_SECRET_ARN"),
		publicURL:      os.Getenv("BIDE_PUBLIC_URL"),
		lease:          seconds("BIDE_LEASE_SECONDS"),
		wakes: awswake.Config{
			WorkerARN:         required("BIDE_WORKER_ARN"),
			WaitMachineARN:    required("BIDE_WAIT_MACHINE_ARN"),
			ScheduleGroup:     required("BIDE_SCHEDULE_GROUP"),
			SchedulerRoleARN:  required("BIDE_SCHEDULER_ROLE_ARN"),
			DeadLettersARN:    required("BIDE_DEAD_LETTERS_ARN"),
			ScheduleLongWaits: os.Getenv("BIDE_LONG_WAITS") == "scheduler",
		},
	}
	return settings, errors.Join(problems...)
}
