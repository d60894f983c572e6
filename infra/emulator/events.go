package emulator

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"sync"
	"time"

	"bide/infra/emulator/cfn"
	"bide/internal/base/pattern"
	"bide/internal/base/value"
)

const defaultBus = "default"

// eventService plays EventBridge, since moto's rules cannot invoke a function.
type eventService struct {
	lambda *lambdaService

	mu    sync.Mutex
	rules []rule
}

type rule struct {
	busARN  string
	pattern *pattern.Pattern
	target  *function
}

type eventEntry struct {
	EventBusName, Source, DetailType, Detail string
	Resources                                []string
}

// servePut, like PutEvents, succeeds even if its entries fail or their bus does not exist.
func (e *eventService) servePut(w http.ResponseWriter, r *http.Request) {
	var input struct{ Entries []eventEntry }
	if err := json.NewDecoder(r.Body).Decode(&input); err != nil {
		refuse(w, http.StatusBadRequest, "ValidationException", err)
		return
	}
	var output struct {
		FailedEntryCount int
		Entries          []map[string]string
	}
	for _, entry := range input.Entries {
		id := rand.Text()
		result := map[string]string{"EventId": id}
		if err := e.put(id, entry); err != nil {
			result = map[string]string{"ErrorCode": "MalformedDetail", "ErrorMessage": err.Error()}
			output.FailedEntryCount++
		}
		output.Entries = append(output.Entries, result)
	}
	_ = json.NewEncoder(w).Encode(output) // The caller may have gone.
}

func (e *eventService) put(id string, entry eventEntry) error {
	payload, err := value.Encode(map[string]any{
		"version": "0", "id": id, "account": accountID, "region": region, "time": time.Now().UTC().Format(time.RFC3339),
		"source": entry.Source, "detail-type": entry.DetailType, "detail": json.RawMessage(entry.Detail),
		"resources": append([]string{}, entry.Resources...),
	})
	if err != nil {
		return err
	}
	decoded, err := value.Decode(payload)
	if err != nil {
		return err
	}
	event, _ := decoded.(map[string]any)
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, rule := range e.rules {
		if rule.busARN == busARN(entry.EventBusName) && rule.pattern.Matches(event) {
			e.lambda.invokeAsync(rule.target, payload)
		}
	}
	return nil
}

func busARN(nameOrARN string) string {
	return arnOf("events", "event-bus/", cmp.Or(nameOrARN, defaultBus))
}

func createBus(_ string, p struct{ Name string }) (cfn.Created, error) {
	return created(p.Name, busARN(p.Name)), nil
}

type ruleProperties struct {
	EventBusName string
	EventPattern map[string]any
	Targets      []struct {
		Arn string

		ID, DeadLetterConfig unemulated
	}
}

func (d *deployer) createRule(logicalID string, p ruleProperties) (cfn.Created, error) {
	compiled, err := pattern.Compile(p.EventPattern)
	if err != nil {
		return cfn.Created{}, fmt.Errorf("the event pattern: %w", err)
	}
	d.events.mu.Lock()
	defer d.events.mu.Unlock()
	for _, target := range p.Targets {
		f, err := d.lambda.find(target.Arn)
		if err != nil {
			return cfn.Created{}, err
		}
		d.events.rules = append(d.events.rules, rule{busARN: busARN(p.EventBusName), pattern: compiled, target: f})
	}
	return created(d.physicalName(logicalID), arn("events", "rule/"+d.physicalName(logicalID))), nil
}
