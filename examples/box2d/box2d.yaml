# What box2d.h cannot say.
headers: box2d/box2d.h
namespaces: "::"

rules:
  b2World::DestroyBody: {destroys: body}
  b2World::DestroyJoint: {destroys: joint}
  b2Body::DestroyFixture: {destroys: fixture}
  b2{World,Body}::Create*(def): {borrows: def}
  b2Body::CreateFixture(shape, density): {borrows: shape}
  b2ContactListener: {implement: true}
