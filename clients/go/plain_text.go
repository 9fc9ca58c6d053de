package tickwise

import (
	"context"
	"regexp"

	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/status"
)

var hangUp = regexp.MustCompile(`connection closed|server preface`)

// plainText gives the options of a connection without TLS. gRPC's own error does not say why a
// server that wants TLS hangs up.
func plainText() []grpc.DialOption {
	explain := func(err error) error {
		if failure := status.Convert(err); failure.Code() == codes.Unavailable && hangUp.MatchString(failure.Message()) {
			return status.Error(codes.Unavailable, failure.Message()+"; it hung up at once, as a server "+
				"with TLS does on plain text (give Options.TLS, or set TICKWISE_TLS=1)")
		}
		return err
	}
	unary := func(ctx context.Context, method string, request, reply any, connection *grpc.ClientConn,
		invoke grpc.UnaryInvoker, options ...grpc.CallOption) error {
		return explain(invoke(ctx, method, request, reply, connection, options...))
	}
	stream := func(ctx context.Context, kind *grpc.StreamDesc, connection *grpc.ClientConn, method string,
		open grpc.Streamer, options ...grpc.CallOption) (grpc.ClientStream, error) {
		opened, err := open(ctx, kind, connection, method, options...)
		return opened, explain(err)
	}
	return []grpc.DialOption{
		grpc.WithInsecure(), grpc.WithChainUnaryInterceptor(unary), grpc.WithChainStreamInterceptor(stream),
	}
}
