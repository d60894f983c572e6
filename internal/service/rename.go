package service

import "strings"

// ParseRename reads ResumeOptions.Rename from pairs as people type them: old=new, or old=null for a step that is gone.
// Nothing after the "=" is refused, or a script's unset variable would have the renamed step done again.
func ParseRename(pairs []string) (map[string]string, error) {
	var rename map[string]string
	for _, pair := range pairs {
		from, to, _ := strings.Cut(pair, "=")
		from, to = strings.TrimSpace(from), strings.TrimSpace(to)
		if from == "" || to == "" {
			return nil, errorf(ErrInvalid, "%.80q is no rename; write OLD=NEW, or OLD=null for a step that is gone", pair)
		}
		if _, repeated := rename[from]; repeated {
			return nil, errorf(ErrInvalid, "step %.80q is renamed twice; keep one", from)
		}
		if to == "null" {
			to = ""
		}
		if rename == nil {
			rename = map[string]string{}
		}
		rename[from] = to
	}
	return rename, nil
}
