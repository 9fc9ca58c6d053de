console.log(Error.length, TypeError.length, AggregateError.length, Error.captureStackTrace.name, Error.captureStackTrace.length, Date.now.name, Date.parse.length, Math.random.name)
