//go:build !linux

package outbound

import "net"

// peerHasClosed leaves it to net/http to notice a close, since only Linux tells of one that is not read yet.
func peerHasClosed(net.Conn) bool { return false }
