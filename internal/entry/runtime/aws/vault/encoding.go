package vault

import (
	"encoding/base64"
	"regexp"
	"strings"
)

// encodedMark starts a parameter that holds its secret in base64. Other
// parameters hold it as it is, so that AWS's own tools can read and write them.
const encodedMark = "bide:base64:"

var printable = regexp.MustCompile(`^[!-~]+$`)

// encode gets round SSM's refusal of empty values and of "{{", and keeps white space and bytes that are not text intact.
func encode(secret string) string {
	if printable.MatchString(secret) && !strings.Contains(secret, "{{") && !strings.HasPrefix(secret, encodedMark) {
		return secret
	}
	return encodedMark + base64.StdEncoding.EncodeToString([]byte(secret))
}

func decode(parameter string) string {
	if encoded, marked := strings.CutPrefix(parameter, encodedMark); marked {
		if secret, err := base64.StdEncoding.DecodeString(encoded); err == nil {
			return string(secret)
		}
	}
	return parameter
}
