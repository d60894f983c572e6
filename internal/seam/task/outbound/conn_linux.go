package outbound

import (
	"net"
	"syscall"

	"golang.org/x/sys/unix"
)

// peerHasClosed asks the kernel, without waiting and without reading, whether a socket is closed at either end.
func peerHasClosed(socket net.Conn) bool {
	file, isFile := socket.(syscall.Conn)
	if !isFile {
		return false
	}
	raw, err := file.SyscallConn()
	if err != nil {
		return true
	}
	events := 0
	err = raw.Control(func(fd uintptr) {
		events, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLRDHUP}}, 0) // a failure gives -1
	})
	return err != nil || events > 0
}
