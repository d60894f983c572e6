package syntax

import "cmp"

// Control is how a form takes a value. The zero Control stands for the one that the key's type suggests.
type Control int

// The controls. The first four hold text, which is quoted as YAML needs, and the last two hold YAML.
const (
	Line Control = iota + 1
	// Code is a Line that holds an expression.
	Code
	Prose
	Dropdown
	YAML
	// ShortYAML is YAML that mostly fits one line.
	ShortYAML
)

// FieldControl is the key's Control, or else that of its type.
func (k Key) FieldControl() Control { return cmp.Or(k.Control, k.Type.control()) }

func (Text) control() Control      { return Line }
func (String) control() Control    { return Line }
func (Name) control() Control      { return Line }
func (Condition) control() Control { return Code }
func (Piped) control() Control     { return Line }
func (Flag) control() Control      { return Dropdown }
func (Number) control() Control    { return Line }
func (Duration) control() Control  { return Line }
func (Choice) control() Control    { return Dropdown }
func (Null) control() Control      { return Line }
func (JSON) control() Control      { return YAML }
func (Object) control() Control    { return YAML }
func (Mapping) control() Control   { return YAML }
func (Steps) control() Control     { return YAML }
func (List) control() Control      { return ShortYAML }
func (t OrNone) control() Control  { return t.Of.control() }

func (t AnyOf) control() Control {
	if Is[List](t) {
		return ShortYAML
	}
	return t[0].control()
}
