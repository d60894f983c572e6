package docs

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"

	"bide/internal/base/document"
	"bide/internal/core/calendar"
	"bide/internal/core/workflow"
	"bide/internal/entry/scenario"
)

// block is a fenced block of a page, with the text that leads up to it.
type block struct{ lead, language, text string }

var fence = regexp.MustCompile("(?ms)(.*?)^```(\\w*)\n(.*?)^```")

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

func blocks(t *testing.T, page string) (found []block) {
	for _, parts := range fence.FindAllStringSubmatch(read(t, page), -1) {
		found = append(found, block{parts[1], parts[2], parts[3]})
	}
	return found
}

func pages() []string {
	own, _ := filepath.Glob("*.md")
	examples, _ := filepath.Glob("../examples/*/README.md")
	return slices.Concat(own, examples, []string{"../README.md", "../CHANGELOG.md"})
}

func indented(text string) string { return "  " + strings.ReplaceAll(text, "\n", "\n  ") + "\n" }

// whole completes a fragment to a document, by the key that it starts with.
func whole(text string) string {
	const steps = "steps: [{id: only, set: 1}]\n"
	const scenarioHead = "name: s\nstart: 2027-03-01\nworkflows: [{name: w, steps: [{id: only, set: 1}]}]\n"
	has := func(key string) bool { return regexp.MustCompile(`(?m)^` + key + `:`).MatchString(text) }
	switch {
	case has("calendar") || has("start") || has("scrape_configs"):
		return text
	case strings.HasPrefix(text, "- "):
		return "name: w\ntrigger: {webhook: {sync: true}}\nsteps:\n" + text
	case has("open") || has("holidays") || has("closed"):
		return "calendar: c\n" + text
	case has("calls") || has("runs"):
		return scenarioHead + "expect:\n" + indented(text)
	case has("replies"):
		return scenarioHead + "mocks:\n- url: https://x.test/\n" + indented(text)
	case has("source") || has("detail"):
		text = "trigger:\n event:\n  pattern:\n" + indented(indented(text))
	case has("schedule"):
		text = "trigger:\n" + indented(text)
	}
	for key, filler := range map[string]string{"name": "name: w\n", "steps": steps, "trigger": "trigger: {webhook: {}}\n"} {
		if !has(key) {
			text += filler
		}
	}
	return text
}

func check(t *testing.T, text string) error {
	if regexp.MustCompile(`(?m)^start:`).MatchString(text) {
		folder := t.TempDir()
		for _, name := range regexp.MustCompile(`[\w-]+\.yaml`).FindAllString(text, -1) {
			write(t, filepath.Join(folder, name), whole("name: "+strings.TrimSuffix(name, ".yaml")+"\n"))
		}
		write(t, filepath.Join(folder, "block.test.yaml"), text)
		_, err := scenario.Load(filepath.Join(folder, "block.test.yaml"))
		return err
	}
	if strings.HasPrefix(text, "scrape_configs:") { // Prometheus's, of which only the syntax can be checked
		return yaml.Load([]byte(text), &yaml.Node{})
	}
	documents, err := document.Split("block", []byte(text))
	for _, doc := range documents {
		var problems document.Problems
		if calendar.Is(doc) {
			_, problems = calendar.Compile(doc, func(string) ([]byte, error) {
				return []byte("BEGIN:VCALENDAR\nBEGIN:VEVENT\nUID:a\nDTSTART;VALUE=DATE:20271224\nEND:VEVENT\nEND:VCALENDAR\n"), nil
			})
		} else {
			_, problems = workflow.CompileNew(doc)
		}
		if err := problems.Err(); err != nil {
			return err
		}
	}
	return err
}

func TestEveryYAMLBlockIsValid(t *testing.T) {
	checked := 0
	for _, page := range pages() {
		for _, b := range blocks(t, page) {
			if b.language != "yaml" {
				continue
			}
			if checked++; check(t, whole(b.text)) != nil {
				t.Errorf("%s: %v\nin:\n%s", page, check(t, whole(b.text)), whole(b.text))
			}
		}
	}
	if checked == 0 {
		t.Error("no block was found")
	}
}

func TestEveryLinkWithinTheProjectLeadsSomewhere(t *testing.T) {
	link, heading, dropped := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`), regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for _, page := range pages() {
		for _, parts := range link.FindAllStringSubmatch(fence.ReplaceAllString(read(t, page), "$1"), -1) {
			target := page
			if parts[1] != "" {
				target = filepath.Join(filepath.Dir(page), parts[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if parts[2] != "" && !slices.ContainsFunc(heading.FindAllStringSubmatch(read(t, target), -1), func(h []string) bool {
				return strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(h[1]), ""), " ", "-") == parts[2]
			}) {
				t.Errorf("%s: %s has no heading #%s", page, target, parts[2])
			}
		}
	}
}
