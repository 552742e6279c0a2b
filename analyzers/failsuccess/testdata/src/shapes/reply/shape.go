package shape

type Reply struct {
	Success bool
	Msg     string
}

func Apply(check, commit func() error) *Reply {
	reply := &Reply{}
	if err := check(); err != nil {
		reply.Msg = err.Error()
		return reply
	}
	if err := commit(); err != nil {
		reply.Msg = err.Error()
	}
	reply.Success = true // want `a success is recorded \(Success\) even when err is not nil`
	return reply
}
