package emulator

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/sfn"

	"bide/infra/emulator/cfn"
	"bide/internal/seam/wake"
)

// Execution is an execution of the wait machine.
type Execution struct {
	// Status is RUNNING, SUCCEEDED, ABORTED or FAILED.
	Name, Status, Input string
	// Wake is the one in Input.
	Wake wake.Wake
}

// Executions returns the executions that were started for a run, oldest first.
func (s *Stack) Executions(ctx context.Context, runID string) ([]Execution, error) {
	client := sfn.NewFromConfig(s.AWS)
	var executions []Execution
	pages := sfn.NewListExecutionsPaginator(client, &sfn.ListExecutionsInput{StateMachineArn: new(s.Outputs["WaitMachineArn"])})
	for pages.HasMorePages() {
		page, err := pages.NextPage(ctx)
		if err != nil {
			return nil, err
		}
		for _, listed := range page.Executions {
			if !strings.Contains(aws.ToString(listed.Name), runID) {
				continue
			}
			described, err := client.DescribeExecution(ctx, &sfn.DescribeExecutionInput{ExecutionArn: listed.ExecutionArn})
			if err != nil {
				return nil, err
			}
			execution := Execution{Name: aws.ToString(described.Name), Status: string(described.Status), Input: aws.ToString(described.Input)}
			if err := json.Unmarshal([]byte(execution.Input), &struct{ Wake *wake.Wake }{&execution.Wake}); err != nil {
				return nil, err
			}
			executions = append(executions, execution)
		}
	}
	slices.Reverse(executions)
	return executions, nil
}

type stateMachineProperties struct {
	Name, DefinitionURI, Role string
	DefinitionSubstitutions   map[string]string
}

func (d *deployer) createStateMachine(_ string, p stateMachineProperties) (cfn.Created, error) {
	text, err := os.ReadFile(filepath.Join(d.root, p.DefinitionURI))
	if err != nil {
		return cfn.Created{}, err
	}
	definition, err := cfn.Substitute(string(text), func(name string) (string, error) {
		value, ok := p.DefinitionSubstitutions[name]
		if !ok {
			return "", fmt.Errorf("%s needs the substitution %s", p.DefinitionURI, name)
		}
		return value, nil
	})
	if err != nil {
		return cfn.Created{}, err
	}
	machine, err := sfn.NewFromConfig(d.aws).CreateStateMachine(d.ctx, &sfn.CreateStateMachineInput{Name: &p.Name, Definition: &definition, RoleArn: &p.Role})
	if err != nil {
		return cfn.Created{}, err
	}
	return cfn.Created{Ref: aws.ToString(machine.StateMachineArn), Attributes: map[string]string{"Name": p.Name}}, nil
}
