package cfn

import "encoding/json"

// Read evaluates properties that are not the template's own, such as those that SAM's transform
// makes of it, and fills the fields that into has for them. It does nothing if the condition is false.
func (d *Deployment) Read(condition string, properties map[string]any, into any) (exists bool, err error) {
	exists, err = d.holds(condition)
	if err != nil || !exists {
		return false, err
	}
	evaluated, err := d.evaluate(properties)
	if err != nil {
		return false, err
	}
	text, err := json.Marshal(evaluated)
	if err != nil {
		return false, err
	}
	return true, json.Unmarshal(text, into)
}
