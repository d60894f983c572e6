package infra_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"bide/infra/emulator/cfn"
	"bide/internal/core/engine"
	"bide/internal/seam/metrics"
	"bide/internal/seam/metrics/emf"
	"bide/internal/seam/wake"
)

// emitted is all that the functions can write. A series is "NAMESPACE METRIC [DIMENSION VALUE]", and a value "FIELD VALUE".
type emitted struct{ series, fields, values map[string]bool }

func emitEverything(t *testing.T) emitted {
	t.Helper()
	var out bytes.Buffer
	lines := emf.Lines{Out: &out, Stack: "Stack"}
	for _, status := range engine.RunStatuses {
		if status.Ended() {
			lines.RunEnded(metrics.Run{ID: "r", Workflow: "w", Status: status, Step: "s", Code: "c"})
		}
	}
	for _, cause := range []wake.Cause{wake.Wait, wake.Timeout, wake.Retry, wake.Held, wake.Tick} {
		lines.Woken(cause, time.Second)
	}
	lines.Retried(metrics.Attempt{})
	lines.Recovered(wake.Wake{})

	// These are slog's, and those of Lambda's own line for a failed invocation.
	e := emitted{
		series: map[string]bool{},
		fields: map[string]bool{"level": true, "error": true, "errorMessage": true},
		values: map[string]bool{"level ERROR": true, "level WARN": true},
	}
	for text := range bytes.Lines(out.Bytes()) {
		var fields map[string]any
		var line struct {
			AWS struct {
				CloudWatchMetrics []struct {
					Namespace  string
					Dimensions [][]string
					Metrics    []struct{ Name string }
				}
			} `json:"_aws"`
		}
		if json.Unmarshal(text, &fields) != nil || json.Unmarshal(text, &line) != nil {
			t.Fatalf("cannot read %s", text)
		}
		for name, value := range fields {
			e.fields[name] = true
			e.values[fmt.Sprint(name, " ", value)] = true
		}
		directive := line.AWS.CloudWatchMetrics[0]
		for _, metric := range directive.Metrics {
			if _, isNumber := fields[metric.Name].(float64); !isNumber {
				t.Errorf("the metric %s has no value in %s", metric.Name, text)
			}
			series := directive.Namespace + " " + metric.Name
			for _, dimension := range directive.Dimensions[0] {
				series += fmt.Sprint(" ", dimension, " ", fields[dimension])
			}
			e.series[series] = true
		}
	}
	return e
}

type metric struct {
	Namespace, MetricName string
	Dimensions            []struct{ Name, Value string }
}

func (m metric) series() string {
	series := m.Namespace + " " + m.MetricName
	for _, dimension := range m.Dimensions {
		series += " " + dimension.Name + " " + dimension.Value
	}
	return series
}

// monitor has the properties that name what the functions emit, of any type of resource.
type monitor struct {
	metric
	Metrics                    []struct{ MetricStat struct{ Metric metric } }
	MetricTransformations      []struct{ MetricNamespace, MetricName string }
	AlarmName                  string
	AlarmActions               []string
	QueryString, DashboardBody string
}

// deployMonitors gives each parameter its name for a value.
func deployMonitors(t *testing.T) map[string]monitor {
	t.Helper()
	template := parse(t, "monitoring.yaml")
	monitors := map[string]monitor{}
	parameters := map[string]string{}
	creators := map[string]cfn.Creator{}
	for name := range template.Parameters {
		parameters[name] = name
	}
	for _, resource := range template.Resources {
		creators[resource.Type] = func(id string, properties any) (cfn.Created, error) {
			var m monitor
			text, _ := json.Marshal(properties)
			err := json.Unmarshal(text, &m)
			monitors[id] = m
			return cfn.Created{Ref: id, Attributes: map[string]string{"Arn": id}}, err
		}
	}
	deployment, err := cfn.NewDeployment(template, parameters, map[string]string{"AWS::Region": "region"}, creators)
	if err == nil {
		_, err = deployment.CreateAll()
	}
	if err != nil {
		t.Fatal(err)
	}
	return monitors
}

func readDashboard(t *testing.T, body string) (series, queries, alarms []string) {
	t.Helper()
	var dashboard struct {
		Widgets []struct {
			Properties struct {
				Metrics [][]any
				Query   string
				Alarms  []string
			}
		}
	}
	if err := json.Unmarshal([]byte(body), &dashboard); err != nil {
		t.Fatal(err)
	}
	for _, widget := range dashboard.Widgets {
		queries = append(queries, widget.Properties.Query)
		alarms = append(alarms, widget.Properties.Alarms...)
		for _, row := range widget.Properties.Metrics {
			var words []string
			for _, cell := range row {
				if word, isText := cell.(string); isText {
					words = append(words, word)
				}
			}
			series = append(series, strings.Join(words, " "))
		}
	}
	return series, queries, alarms
}

func TestTheDashboardAndAlarmsShowOnlyWhatIsEmitted(t *testing.T) {
	e, monitors := emitEverything(t), deployMonitors(t)
	shown, _, alarms := readDashboard(t, monitors["Dashboard"].DashboardBody)
	watched := slices.Clone(shown)
	for id, m := range monitors {
		watched = append(watched, m.series())
		for _, part := range m.Metrics {
			watched = append(watched, part.MetricStat.Metric.series())
		}
		for _, filtered := range m.MetricTransformations {
			e.series[filtered.MetricNamespace+" "+filtered.MetricName] = true
		}
		if m.AlarmName != "" && (!slices.Contains(alarms, id) || !slices.Contains(m.AlarmActions, "AlarmTopic")) {
			t.Errorf("%s is not on the dashboard, or does not notify the topic", id)
		}
	}
	for _, series := range watched {
		if series != " " && !strings.HasPrefix(series, "AWS/") && !e.series[series] {
			t.Errorf("nothing emits %s", series)
		}
	}
	for series := range e.series {
		if !slices.Contains(shown, series) && !strings.Contains(series, "RunSeconds") {
			t.Errorf("the dashboard lacks %s", series)
		}
	}
}

func TestTheThrottleAlarmWatchesEachFunctionThatServesRunsOrCallers(t *testing.T) {
	var watched []string
	for _, part := range deployMonitors(t)["ThrottlesAlarm"].Metrics {
		if metric := part.MetricStat.Metric; metric.MetricName != "" {
			watched = append(watched, metric.series())
		}
	}
	for _, function := range []string{"Trigger", "Worker", "Api"} {
		if !slices.Contains(watched, "AWS/Lambda Throttles FunctionName "+function) {
			t.Errorf("the throttles of %s raise no alarm", function)
		}
	}
	if len(watched) > 10 {
		t.Errorf("the alarm has %d metrics, and CloudWatch takes 10", len(watched))
	}
}

var (
	comparison = regexp.MustCompile(`(\w+) (?:=|in) (\[[^\]]*\]|'[^']*')`)
	literal    = regexp.MustCompile(`'([^']*)'`)
	// notAField matches text, Logs Insights' own fields and words, calls, numbers and the names that the queries give.
	notAField = regexp.MustCompile(`'[^']*'|@\w+|\w+\(|\b(SOURCE|filter|fields|stats|sort|limit|and|or|in|as|by|asc|desc|total|p?\d+)\b`)
	word      = regexp.MustCompile(`\w+`)
)

func TestQueriesNameOnlyFieldsAndValuesThatAreEmitted(t *testing.T) {
	e, monitors := emitEverything(t), deployMonitors(t)
	_, queries, _ := readDashboard(t, monitors["Dashboard"].DashboardBody)
	for _, m := range monitors {
		queries = append(queries, m.QueryString)
	}
	all := strings.Join(queries, "\n")
	for _, field := range word.FindAllString(notAField.ReplaceAllString(all, " "), -1) {
		if !e.fields[field] {
			t.Errorf("no line has the field %s", field)
		}
	}
	comparisons := comparison.FindAllStringSubmatch(all, -1)
	for _, match := range comparisons {
		for _, value := range literal.FindAllStringSubmatch(match[2], -1) {
			if match[1] != "run" && !e.values[match[1]+" "+value[1]] {
				t.Errorf("no line has %s = %s", match[1], value[0])
			}
		}
	}
	if len(comparisons) == 0 {
		t.Error("no query was read")
	}
}
