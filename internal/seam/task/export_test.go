package task

import (
	"crypto/x509"

	"bide/internal/seam/task/outbound"
)

// ReachMailServerAt lets a server on loopback stand for the one that the SMTP URL names.
func (e *Executor) ReachMailServerAt(address string, roots *x509.CertPool) {
	e.mail.server.address = address
	e.mail.server.tls.RootCAs = roots
}

// TrustOnly makes a test server's certificate the only root for hosts that an author wrote.
func (e *Executor) TrustOnly(certificate *x509.Certificate) {
	roots := x509.NewCertPool()
	roots.AddCert(certificate)
	e.trusted.(*outbound.Transport).TLS.RootCAs = roots
}
