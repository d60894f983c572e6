package emulator

import (
	"cmp"
	"encoding/json"
	"fmt"
	"net/http"
	"net/mail"
	"net/url"
	"path"
	"strings"

	"bide/infra/emulator/iam"
)

// stateMachineCaller stands for the wait machine, whose calls moto makes.
const stateMachineCaller = "state machine"

// noteNeeds records what IAM would ask before the call. A need's Role is for now its caller's label, or else a role's ARN.
func (w *watcher) noteNeeds(call Call, r *http.Request, byFunction bool) {
	var needs []iam.Need
	var err error
	switch {
	case byFunction:
		needs, err = needsOf(call, r)
		needs = append(needs, iam.Need{Role: call.Caller, Action: iam.AssumeRole, Resource: "lambda.amazonaws.com"})
	case call.Caller != testCaller:
		call.Caller = stateMachineCaller
		needs, err = needsOf(call, r)
		needs = append(needs, iam.Need{Role: call.Caller, Action: iam.AssumeRole, Resource: "states.amazonaws.com"})
	}
	if call.Operation == "CreateSchedule" {
		needs = append(needs, needsOfSchedule(call)...)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, need := range needs {
		w.needs[need] = true
	}
	if err != nil {
		w.problems = append(w.problems, err)
	}
}

// parameters are those of any request that name a resource.
type parameters struct {
	TableName, IndexName, StateMachineArn, ExecutionArn, GroupName string
	Name, Path, SecretID, QueueURL, FromEmailAddress               string

	RequestItems  map[string]json.RawMessage
	TransactItems []map[string]struct{ TableName string }
	Entries       []struct{ EventBusName string }
	Target        struct{ Arn, RoleArn string }
}

// needsOf follows AWS's Service Authorization Reference.
func needsOf(call Call, r *http.Request) (needs []iam.Need, err error) {
	var p parameters
	_ = json.Unmarshal(call.Body, &p) // A body that is not JSON names nothing.
	need := func(action, resource string) {
		needs = append(needs, iam.Need{Role: call.Caller, Action: action, Resource: resource})
	}
	table := func(name string) string { return arn("dynamodb", "table/"+name) }

	switch action := call.Service + ":" + call.Operation; action {
	case "dynamodb:GetItem", "dynamodb:PutItem", "dynamodb:DeleteItem", "dynamodb:Query":
		if p.IndexName != "" {
			p.TableName += "/index/" + p.IndexName
		}
		need(action, table(p.TableName))
	case "dynamodb:BatchGetItem":
		for name := range p.RequestItems {
			need(action, table(name))
		}
	case "dynamodb:" + transactWrite:
		for _, item := range p.TransactItems {
			for kind, write := range item {
				need("dynamodb:"+kind+"Item", table(write.TableName))
			}
		}
	case "s3:GetObject", "s3:PutObject", "s3:DeleteObject":
		bucket, _, _ := strings.Cut(r.URL.Path[1:], "/")
		object := "arn:aws:s3:::" + r.URL.Path[1:]
		need(action, object)
		if r.Header.Get("X-Amz-Tagging") != "" {
			need("s3:PutObjectTagging", object)
		}
		// Any read may meet an object that was just deleted, and without this is told AccessDenied instead of NoSuchKey.
		if action == "s3:GetObject" {
			need("s3:ListBucket", "arn:aws:s3:::"+bucket)
		}
	case "lambda:Invoke":
		need("lambda:InvokeFunction", arnOf("lambda", "function:", path.Base(path.Dir(r.URL.Path))))
	case "states:StartExecution", "states:StopExecution":
		need(action, cmp.Or(p.StateMachineArn, p.ExecutionArn))
	case "scheduler:CreateSchedule", "scheduler:DeleteSchedule":
		need(action, arn("scheduler", "schedule/"+cmp.Or(p.GroupName, r.URL.Query().Get("groupName"))+"/"+path.Base(r.URL.Path)))
		if p.Target.RoleArn != "" {
			needs = append(needs, iam.Need{
				Role: call.Caller, Action: "iam:PassRole", Resource: p.Target.RoleArn,
				Key: "iam:PassedToService", Value: "scheduler.amazonaws.com",
			})
		}
	case "ssm:GetParametersByPath", "ssm:PutParameter", "ssm:DeleteParameter":
		need(action, arn("ssm", "parameter"+cmp.Or(p.Path, p.Name)))
	case "secretsmanager:GetSecretValue":
		need(action, p.SecretID)
	case "events:PutEvents":
		for _, entry := range p.Entries {
			need(action, arnOf("events", "event-bus/", cmp.Or(entry.EventBusName, "default")))
		}
	case "sqs:SendMessage":
		need(action, arn("sqs", path.Base(p.QueueURL)))
	case "sns:Publish":
		form, _ := url.ParseQuery(string(call.Body)) // moto refuses a form that is broken.
		need(action, form.Get("TopicArn"))
	case "ses:SendEmail":
		return needsOfMail(call.Caller, p.FromEmailAddress)
	default:
		return nil, fmt.Errorf("%s called %s (%s %s), and the emulator does not know what IAM asks for that", call.Caller, action, r.Method, r.URL.Path)
	}
	return needs, nil
}

// needsOfMail takes the sender's address for the verified identity. SES authorises raw content as SendRawEmail.
func needsOfMail(caller, from string) ([]iam.Need, error) {
	sender, err := mail.ParseAddress(from)
	if err != nil {
		return nil, err
	}
	need := iam.Need{Role: caller, Action: "ses:SendEmail", Resource: arn("ses", "identity/"+sender.Address), Key: "ses:FromAddress", Value: sender.Address}
	raw := need
	raw.Action = "ses:SendRawEmail"
	return []iam.Need{need, raw}, nil
}

// needsOfSchedule returns those of a schedule's own role, for when it fires.
func needsOfSchedule(call Call) []iam.Need {
	var p parameters
	_ = json.Unmarshal(call.Body, &p) // The SDK wrote it.
	return []iam.Need{
		{Role: p.Target.RoleArn, Action: "lambda:InvokeFunction", Resource: p.Target.Arn},
		{
			Role: p.Target.RoleArn, Action: iam.AssumeRole, Resource: "scheduler.amazonaws.com",
			Key: "aws:SourceArn", Value: arn("scheduler", "schedule-group/"+p.GroupName),
		},
	}
}

// arnOf takes a name or an ARN.
func arnOf(service, kind, name string) string {
	if strings.HasPrefix(name, "arn:") {
		return name
	}
	return arn(service, kind+name)
}
