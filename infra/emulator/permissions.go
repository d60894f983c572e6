package emulator

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"sync"

	"bide/infra/emulator/cfn"
	"bide/infra/emulator/iam"
)

// Permissions compares the calls that a stack has seen with its roles. A role is named by its logical id.
type Permissions struct {
	// Refused lists what AWS would not have allowed.
	Refused []iam.Need
	// Used has every grant, and says whether a call needed it.
	Used map[iam.Grant]bool
}

// Permissions judges each call so far by the policies in the template, as SAM transforms it.
func (s *Stack) Permissions() (Permissions, error) {
	roles, err := readRoles(s.deployment)
	if err != nil {
		return Permissions{}, fmt.Errorf("read the transformed template: %w", err)
	}
	p := Permissions{Used: map[iam.Grant]bool{}}
	for _, grant := range roles.Grants() {
		p.Used[grant] = false
	}
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	for need := range s.watcher.needs {
		if arn, isCaller := roles.ofCaller[need.Role]; isCaller {
			need.Role = arn
		}
		need.Role = roles.logicalIDs[need.Role]
		grants := roles.Allowing(need)
		if len(grants) == 0 {
			p.Refused = append(p.Refused, need)
		}
		for _, grant := range grants {
			p.Used[grant] = true
		}
	}
	return p, errors.Join(s.watcher.problems...)
}

type transformedResource struct {
	Type, Condition string
	Properties      map[string]any
}

var transformedTemplate = sync.OnceValues(func() (template struct {
	Resources map[string]transformedResource
}, err error) {
	root, err := projectRoot()
	if err != nil {
		return template, err
	}
	python, err := tool(root, "moto/bin/python")
	if err != nil {
		return template, err
	}
	transform := exec.Command(python, filepath.Join(root, "infra", "emulator", "transform_template.py"), filepath.Join(root, "template.yaml"))
	transform.Env = dummyAccount(testCaller)
	transform.Stderr = os.Stderr
	text, err := transform.Output()
	if err != nil {
		return template, err
	}
	return template, json.Unmarshal(text, &template)
})

// roles is a deployment's roles, and who acts in them.
type roles struct {
	iam.Policies
	// ofCaller has the ARN of each caller's role, and logicalIDs the name of each ARN.
	ofCaller, logicalIDs map[string]string
}

// policyHolder has the properties that say who may do what, of any type of resource.
type policyHolder struct {
	AssumeRolePolicyDocument, PolicyDocument json.RawMessage

	Policies                 []struct{ PolicyDocument json.RawMessage }
	ManagedPolicyArns, Roles []string
	Role, RoleArn            string
	Code                     struct{ S3Key string }
}

var policyHolderTypes = []string{"AWS::IAM::Role", "AWS::IAM::ManagedPolicy", "AWS::IAM::Policy", "AWS::Lambda::Function", "AWS::StepFunctions::StateMachine"}

func readRoles(deployment *cfn.Deployment) (*roles, error) {
	template, err := transformedTemplate()
	if err != nil {
		return nil, err
	}
	r := &roles{ofCaller: map[string]string{}, logicalIDs: map[string]string{}}
	own, managed := map[string]policyHolder{}, map[string]json.RawMessage{}
	for id, resource := range template.Resources {
		if !slices.Contains(policyHolderTypes, resource.Type) {
			continue
		}
		var holder policyHolder
		exists, err := deployment.Read(resource.Condition, resource.Properties, &holder)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", id, err)
		}
		if !exists {
			continue
		}
		// This fails for a role that SAM has added, which the emulator has not made.
		created, err := deployment.Create(id)
		switch {
		case err != nil:
			return nil, err
		case len(holder.Roles) > 0:
			return nil, fmt.Errorf("%s names its roles, but the emulator knows only roles that name their policies", id)
		case holder.AssumeRolePolicyDocument != nil:
			own[id] = holder
			r.logicalIDs[created.Attributes["Arn"]] = id
		case holder.PolicyDocument != nil:
			managed[created.Ref] = holder.PolicyDocument
		case holder.Role != "":
			r.ofCaller[path.Base(holder.Code.S3Key)] = holder.Role
		default:
			r.ofCaller[stateMachineCaller] = holder.RoleArn
		}
	}
	for id, role := range own {
		err = errors.Join(err, r.Add(id, role.AssumeRolePolicyDocument))
		for _, policy := range role.Policies {
			err = errors.Join(err, r.Add(id, policy.PolicyDocument))
		}
		for _, arn := range role.ManagedPolicyArns {
			if managed[arn] == nil {
				return nil, fmt.Errorf("%s has the policy %s, which is not in the template", id, arn)
			}
			err = errors.Join(err, r.Add(id, managed[arn]))
		}
	}
	return r, err
}
