package infra_test

import (
	"encoding/json"
	"flag"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"bide/infra/emulator/cfn"
	"bide/internal/seam/task"
)

func parse(t *testing.T, file string) *cfn.Template {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	template, err := cfn.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return template
}

// workerSettings says where the worker puts each parameter that it could refuse.
var workerSettings = map[string]func(string) task.Config{
	"AllowHosts":     func(text string) task.Config { return task.Config{AllowHosts: []string{text}} },
	"AllowedTargets": func(text string) task.Config { return task.Config{AllowedTargets: []string{text}} },
	"MailFrom":       func(text string) task.Config { return task.Config{MailFrom: text} },
	"SmtpUrl":        func(text string) task.Config { return task.Config{SMTPURL: text} },
}

func TestNoValueThatCloudFormationTakesKeepsTheWorkerFromStarting(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1") // a number, so it cannot fail
	}
	for name, config := range workerSettings {
		parameter := parse(t, "../template.yaml").Parameters[name]
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			text := rapid.StringMatching(parameter.AllowedPattern).Draw(t, "value")
			_, refusal := parameter.Read(text)
			if _, err := task.New(config(text)); err != nil && refusal == nil {
				t.Fatal(err)
			}
		}))
	}
}

func TestParametersTakeWhatPeopleMeanAndRefuseTypos(t *testing.T) {
	const queue = "arn:aws:sqs:eu-west-1:123456789012:"
	parameters := parse(t, "../template.yaml").Parameters
	for name, values := range map[string]struct{ good, bad []string }{
		"AllowHosts": {
			[]string{"", "crm.internal, *.corp.example:8443,10.0.0.0/8", "db-1", "fd00::/8", "192.168.0.7:80"},
			[]string{"http://crm.internal", "10.0.0", "10.0.0.256", "10.0.0.0/33", "crm:0", "crm:70000", "a b", "*"},
		},
		"AllowedTargets": {
			[]string{"", queue + "orders-*, arn:aws:lambda:eu-west-1:123456789012:function:resize:*", queue + "a.fifo"},
			[]string{"orders", "*", queue, queue + "*-orders", queue + "a " + queue + "b", "arn:aws:s3:::bucket"},
		},
		"DefaultBusSources": {[]string{"", "aws.s3, aws.ecr", "com.shop/orders"}, []string{"aws.*", `["aws.s3"]`, "aws.s3 aws.ecr"}},
		"MailFrom": {
			[]string{"", "bide@example.com", "Müller & Co. <shop+1@mail.example.com>"},
			[]string{"bide", "a@example.com, b@example.com", "Shop shop@example.com", "Shop <shop@example.com"},
		},
		"SmtpUrl": {
			[]string{"", "smtp://mail.example.com", "smtps://shop@example.com:a%2Fb+c@mail.example.com:465"},
			[]string{"mail.example.com", "smtp://user:a/b@mail.example.com", "smtp://user:100%@mail.example.com", "smtp://host:port"},
		},
	} {
		for _, text := range slices.Concat(values.good, values.bad) {
			if _, err := parameters[name].Read(text); (err == nil) != slices.Contains(values.good, text) {
				t.Errorf("%s=%s gives the error %v", name, text, err)
			}
		}
	}
}

// Timers that are set, and data that is stored, name these resources. CloudFormation replaces one whose
// logical id or name changes, or a table whose key does, and runs that wait would lose their timers or their data.
func TestWhatWaitingRunsDependOnKeepsItsIdentity(t *testing.T) {
	resources := parse(t, "../template.yaml").Resources
	for id, want := range map[string]string{
		"Table":          `{"KeySchema":[{"AttributeName":"pk","KeyType":"HASH"},{"AttributeName":"sk","KeyType":"RANGE"}]}`,
		"Bucket":         `{}`,
		"WorkerFunction": `{"FunctionName":{"Fn::Sub":"${AWS::StackName}-engine-worker"}}`,
		"WaitMachine":    `{"Name":{"Fn::Sub":"${AWS::StackName}-wait"}}`,
		"ScheduleGroup":  `{"Name":{"Ref":"AWS::StackName"}}`,
		"Bus":            `{"Name":{"Ref":"AWS::StackName"}}`,
		"SchedulerRole":  `{}`, "WaitMachineRole": `{}`, "DeadLetters": `{}`, "DeadEvents": `{}`,
	} {
		resource, exists := resources[id]
		identity := maps.Clone(resource.Properties)
		maps.DeleteFunc(identity, func(name string, _ any) bool {
			return !strings.HasSuffix(name, "Name") && !slices.Contains([]string{"KeySchema", "Path", "Type", "FifoQueue"}, name)
		})
		if got, _ := json.Marshal(identity); !exists || resource.Condition != "" || string(got) != want {
			t.Errorf("%s has the identity %s and the condition %q, want %s and none", id, got, resource.Condition, want)
		}
	}
	for _, id := range []string{"Table", "Bucket"} {
		if r := resources[id]; r.UpdateReplacePolicy != "Retain" || !strings.HasPrefix(r.DeletionPolicy, "Retain") {
			t.Errorf("%s is not kept", id)
		}
	}
}

func TestTheSampleEnvironmentHasEachVariableOfEachFunction(t *testing.T) {
	template, want := parse(t, "../template.yaml"), map[string]any{}
	add := func(function map[string]any) {
		environment, _ := function["Environment"].(map[string]any)
		variables, _ := environment["Variables"].(map[string]any)
		maps.Copy(want, variables)
	}
	add(template.Globals.Function)
	add(template.Resources["WorkerFunction"].Properties)
	ofWorker := len(want)
	for _, resource := range template.Resources {
		add(resource.Properties)
	}
	if len(want) > ofWorker {
		t.Error("a function has a variable that the worker lacks, but docs/aws-local.md has users copy the worker's for all")
	}

	var sample struct{ Parameters map[string]string }
	text, err := os.ReadFile("sam/env.json")
	if err != nil || json.Unmarshal(text, &sample) != nil {
		t.Fatalf("cannot read sam/env.json: %v", err)
	}
	if diff := cmp.Diff(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(sample.Parameters))); diff != "" {
		t.Errorf("sam/env.json:\n%s", diff)
	}
}
