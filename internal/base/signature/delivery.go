package signature

import "net/http"

// DeliveryID returns the id that the provider keeps when it sends a delivery
// again, or "" if there is none. The body is the parsed one.
func DeliveryID(scheme string, header http.Header, body any) string {
	p := providers[scheme]
	if p.idField != "" {
		return textField(body, p.idField)
	}
	return p.id.text(header)
}

// Handshake reports whether a verified request only tests the URL. It is to start
// no run, and to be answered with 200 and the challenge.
func Handshake(scheme string, body any) (challenge string, ok bool) {
	if scheme != "slack" || textField(body, "type") != "url_verification" {
		return "", false
	}
	return textField(body, "challenge"), true
}

func textField(body any, name string) string {
	object, _ := body.(map[string]any)
	text, _ := object[name].(string)
	return text
}
