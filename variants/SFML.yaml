# How to bind SFML: the names, buffers, lifetimes and memory sizes that its C++ types do not express. docs/rules.md
# explains the format.

headers: [SFML/System.hpp, SFML/Window.hpp, SFML/Graphics.hpp, SFML/Audio.hpp, SFML/Network.hpp, SFML/Window/Vulkan.hpp]
namespaces: sf
table: sf
manifest: sfml_api.json
callback_scope: linked
includes: [LuaSF/Text.hpp, LuaSF/Checks.hpp, LuaSF/Extensions.hpp]

# The types and functions that LuaSF adds to SFML's. They are included through `code` and not `headers`, so that a
# user's edited copy of the released `code`, which declares them too, replaces this include.
extensions: lua_sf::extensions
code: |
  #include <LuaSF/Additions.hpp>

rules:
  lua_sf::extensions::WindowHandle::{from,get}Handle: {exclude: the bindings unwrap a handle themselves}
  lua_sf::extensions::copyMatrix(_, sf::Glsl::Mat3): {as: sf.Mat3.copyMatrix}
  lua_sf::extensions::copyMatrix(_, sf::Glsl::Mat4): {as: sf.Mat4.copyMatrix}
  lua_sf::extensions::set{Positions,TexCoords,Colors}: {buffers: {numbers: count}, invalidates: false, rounds: true}
  lua_sf::extensions::toVector2f: {as: [toVector2f, sf.Vector2f.new]}
  lua_sf::extensions::toVector2i: {as: [toVector2i, sf.Vector2i.new]}
  lua_sf::extensions::toVector2u: {as: [toVector2u, sf.Vector2u.new]}
  lua_sf::extensions::toVector3f: {as: [toVector3f, sf.Vector3f.new]}
  lua_sf::extensions::toVector3i: {as: [toVector3i, sf.Vector3i.new]}
  lua_sf::extensions::toFloatRect: {as: [toFloatRect, sf.FloatRect.new]}
  lua_sf::extensions::toIntRect: {as: [toIntRect, sf.IntRect.new]}
  lua_sf::extensions::PacketValue: {codec: boolean|number|string}
  lua_sf::extensions::readNamed: {as: __shr}
  lua_sf::extensions::writeFloating: {as: __shl}

  # System
  sf::priv: {exclude: SFML's internals}
  "{sf::WindowHandle,sf::SocketHandle,VkSurfaceKHR}": {opaque: true}
  sf::{priv::ClockImpl,U8StringCharTraits,String::*Iterator,VertexArray::begin,VertexArray::end}: {opaque: true}
  sf::Literals: {exclude: Lua has no literal suffixes}
  sf::String: {codec: string}
  sf::operator{==,!=,<,>,<=,>=,+}(sf::String, sf::String): {exclude: Lua's strings have their own operators}
  sf::{U8String,U8StringCharTraits,Utf,Utf8,Utf16,Utf32}: {exclude: "text is always UTF-8, which Lua's utf8 library handles"}
  sf::err: {exclude: it is a C++ stream}
  sf::Exception: {exclude: an exception arrives as a Lua error}
  sf::Time::{Time(duration),toDuration,operator std::*}: {exclude: std::chrono is C++'s own; a Time is the duration}
  sf::TimeoutWithPredicate::getPredicate: {exclude: the script already has the function that it gave}
  sf::sleep: {waits: true}
  sf::Time: {text: 'lua_glue::describe("seconds", {static_cast<double>(self.asMicroseconds()) / 1e6})'}
  sf::Angle: {text: 'lua_glue::describe("degrees", {self.asDegrees()})'}

  # Functions that write the reason for a failure to sf::err. Scripts get that text as a second result, or in the error.
  sf::*::{loadFrom*,openFrom*,saveTo*,createFrom*}: &explained {explained_by: lua_sf::ErrorLog}
  sf::Image::Image({filename,data,stream}, ...): *explained
  sf::{Texture::Texture,Font::Font,Shader::Shader,RenderTexture::RenderTexture,Cursor::Cursor}: *explained
  sf::{SoundBuffer::SoundBuffer,Music::Music,InputSoundFile::InputSoundFile,OutputSoundFile::OutputSoundFile}: *explained
  sf::{FileInputStream::FileInputStream,FileInputStream::open,Image::copy,*Texture::resize,*Texture::generateMipmap}: *explained
  sf::{*::setActive,VertexBuffer::create}: *explained
  sf::VertexBuffer::update(vertexBuffer): *explained
  sf::{SoundRecorder::start,SoundRecorder::setDevice,PlaybackDevice::setDevice*,SocketSelector::add,IpAddress::resolve}: *explained

  sf::{Vector2,Vector3,priv::Vector4,Rect}<*>: {components: true}
  sf::{Vector2,Vector3,priv::Vector4,Rect}<*>::operator sf::*: {exclude: "it is a template; `new` and methods such as `toVector2f` convert"}
  sf::Vector{2,3}<{int,unsigned int,bool}>::{length,normalized,angle,angleTo,rotatedBy,projectedOnto}:
    {exclude: SFML defines it only for floats}
  sf::Vector2<{int,unsigned int,bool}>::Vector2(r, phi): {exclude: SFML defines it only for floats}
  sf::Vector{2,3}<bool>::{lengthSquared,perpendicular,dot,cross,componentWise*,operator+,operator-,operator*,operator/}:
    {exclude: booleans have no arithmetic}
  sf::priv::Vector4<bool>::Vector4(color): {exclude: SFML defines it only for numbers}

  # Objects that hold a file, socket or window count as large, so that they are collected before handles run out.
  sf::{FileInputStream,WindowBase,Cursor,Font,Shader,SoundRecorder,InputSoundFile,OutputSoundFile}:
    {size: &handle lua_sf::handleBytes(self)}
  sf::{Socket,SocketSelector,Ftp,Sftp,Http}: {size: *handle}

  sf::InputStream::read: {fills: {data: size}, count: result.value_or(0)}
  sf::MemoryInputStream::MemoryInputStream(data, sizeInBytes): {buffers: {data: sizeInBytes}, retains: {data: source}}

  # Window
  sf::WindowHandle: {via: lua_sf::extensions::WindowHandle}
  sf::GlResource: {exclude: it has no public members}
  sf::{GlFunctionPointer,VulkanFunctionPointer,Context::getFunction,Vulkan::getFunction,WindowBase::createVulkanSurface}:
    {exclude: Lua cannot call a native function pointer or use a Vulkan handle}
  # The offsets let overloads tell these enums from sf::Style and sf::Keyboard::Key, since all are integers in Lua.
  sf::State: {offset: 0x10000}
  sf::Keyboard::Scan: {offset: 0x10000}
  sf::ContextSettings::Attribute: {flags: true}
  sf::Event: {variant: {test: is, get: getIf}}
  sf::{Event::visit,WindowBase::handleEvents}: {exclude: it picks a handler by C++ type; a script asks `event:type()`}
  sf::WindowBase::pollEvent: {iterator: events}
  sf::{WindowBase::waitEvent,Window::display}: {waits: true}
  sf::WindowBase::setIcon(size, pixels): {needs: {pixels: lua_sf::pixelBytes(size)}}
  sf::WindowBase::setMouseCursor(cursor): {retains: {cursor: cursor}}
  sf::Cursor::{Cursor,createFromPixels}(pixels, size, hotspot): {needs: {pixels: lua_sf::pixelBytes(size)}}

  # Graphics
  sf::Glsl: {inline: true}
  sf::Color: {components: true, rounds: true}
  sf::{Image,Texture,Cursor,WindowBase}::*(..., pixels, ...): {rounds: true}
  sf::priv::Matrix<3,3>::Matrix(pointer): {needs: {pointer: "9"}, requires: {pointer.size() == 9: exactly 9 numbers}}
  sf::priv::Matrix<4,4>::Matrix(pointer): {needs: {pointer: "16"}, requires: {pointer.size() == 16: exactly 16 numbers}}
  sf::Transform::getMatrix: {count: "16"}
  sf::StencilValue::StencilValue(unsigned int): {prefer: true}

  sf::{Image,Texture,Font,SoundBuffer,Music,InputSoundFile,Shader}::*(std::filesystem::path, ...): {prefer: true}
  sf::{Image,Texture}::*(data, size, ...): {buffers: {data: size}}
  sf::{Font,SoundBuffer,Music,InputSoundFile}::*(data, sizeInBytes): {buffers: {data: sizeInBytes}}
  sf::{Font,Music,InputSoundFile}::*(data, sizeInBytes): {retains: {data: source}}
  sf::{Font,InputSoundFile}::*(stream): {retains: {stream: source}}
  sf::Music::*(stream): {lends: {stream: source}}
  sf::{Font,Music,InputSoundFile}::openFromFile: {releases: source}

  sf::Image: {size: lua_sf::pixelBytes(self.getSize())}
  sf::Image::{Image,resize}(size, pixels): {needs: {pixels: lua_sf::pixelBytes(size)}}
  sf::Image::getPixelsPtr: {count: lua_sf::pixelBytes(self.getSize())}
  sf::Texture: {size: lua_sf::pixelBytes(self.getSize())}
  sf::RenderTexture: {size: lua_sf::targetBytes(self)}
  sf::Window: {size: lua_sf::targetBytes(self) + lua_sf::contextBytes}
  sf::Context: {size: lua_sf::handleBytes(self) + lua_sf::contextBytes}
  sf::Texture::update(pixels): {needs: {pixels: lua_sf::pixelBytes(self.getSize())}}
  sf::Texture::update(pixels, size, dest): {needs: {pixels: lua_sf::pixelBytes(size)}}
  sf::Texture::bind: {borrows: texture, nullable: texture}
  # A new glyph may grow the font's texture for its character size, which the garbage collector should count.
  sf::Font::getGlyph*:
    {after: "lua_glue::holdsAtLeast(call, &self, lua_glue::slotFor(characterSize), lua_sf::pixelBytes(self.getTexture(characterSize).getSize()));"}
  sf::Font::setSmooth: {invalidates: false}
  sf::Font::getKerning(char32_t, ...): {prefer: true}

  sf::Shape::setTexture: {retains: {texture: texture}, nullable: texture}
  sf::{Circle,Convex}Shape: {size: self.getPointCount() * 3 * sizeof(sf::Vertex)}
  sf::Text: {exclusive: true, size: self.getString().getSize() * 12 * sizeof(sf::Vertex)}
  sf::Text::Style: {flags: true}
  sf::RenderStates::RenderStates(theTexture): {prefer: true}
  sf::RenderStates::RenderStates:
    {retains: {theTexture: texture, theShader: shader}, nullable: [theTexture, theShader]}
  sf::{RenderTarget,Transformable}::*: {allows_busy: true}
  sf::RenderTarget::draw(drawable, states): {prefer: true}
  sf::RenderTarget::draw(vertices, vertexCount, ...): {buffers: {vertices: vertexCount}}

  sf::VertexArray: {size: self.getVertexCount() * sizeof(sf::Vertex)}
  # The rules on `clear` and `resize` report which vertices are removed, so other calls end no references.
  sf::VertexArray::operator[]: {count: self.getVertexCount(), invalidates: false}
  sf::VertexArray::{begin,end}: {exclude: "Lua has no C++ iterators; a script indexes the array"}
  sf::VertexBuffer: {size: self.getVertexCount() * sizeof(sf::Vertex)}
  sf::VertexBuffer::Usage: {offset: 0x10000}
  sf::VertexBuffer::update(vertices): {needs: {vertices: self.getVertexCount()}}
  sf::VertexBuffer::update(vertices, vertexCount, offset): {buffers: {vertices: vertexCount}}
  sf::VertexBuffer::bind: {borrows: vertexBuffer, nullable: vertexBuffer}

  sf::Shader::bind: {borrows: shader, nullable: shader}
  sf::Shader::loadFrom*: {after: "lua_sf::forgetUniformsIfLoaded(call, self, result);"}
  sf::Shader::setUniform(name, {float,int}): {call: "lua_sf::setUniform(call, self, name, x)"}
  sf::Shader::setUniform(name, sf::Glsl::{Vec,Ivec}{2,3,4}): {call: "lua_sf::setUniform(call, self, name, vector)"}
  # A table of whole numbers takes the integer overloads, because a float would round large values.
  sf::Shader::setUniform(name, sf::Glsl::Ivec{2,3,4}): {prefer: true}
  sf::Shader::setUniform(name, bool): {checks: "lua_sf::requireUniform(call, self, name, lua_sf::uniformTypeOf(x))"}
  sf::Shader::setUniform(name, sf::Glsl::Bvec{2,3,4}): {checks: "lua_sf::requireUniform(call, self, name, lua_sf::uniformTypeOf(vector))"}
  sf::Shader::setUniform(name, matrix): {checks: "lua_sf::requireUniform(call, self, name, lua_sf::uniformTypeOf(matrix))"}
  sf::Shader::setUniform(name, {texture,sf::Shader::CurrentTextureType}):
    checks: lua_sf::requireUniform(call, self, name, {lua_sf::UniformType::Base::Texture, 1})
  sf::Shader::setUniform(name, sf::Shader::CurrentTextureType): {after: "lua_sf::noteCurrentTexture(call, self, name);"}
  sf::Shader::setUniform(name, texture): {before: "lua_sf::endCurrentTexture(call, self, name);"}
  sf::Shader::setUniformArray(name, scalarArray, _): {call: "lua_sf::setUniformArray(call, self, name, scalarArray.data(), scalarArray.size())"}
  sf::Shader::setUniformArray(name, vectorArray, _): {call: "lua_sf::setUniformArray(call, self, name, vectorArray.data(), vectorArray.size())"}
  sf::Shader::setUniformArray(name, matrixArray, _): {call: "lua_sf::setUniformArray(call, self, name, matrixArray.data(), matrixArray.size())"}
  sf::Shader::setUniform(name, texture): {retains: {texture: "{name}"}}
  sf::Shader::setUniformArray(_, scalarArray, length): {buffers: {scalarArray: length}, as: [setUniformArray, setUniformFloatArray]}
  sf::Shader::setUniformArray(_, vectorArray, length): {buffers: {vectorArray: length}, as: setUniformArray}
  sf::Shader::setUniformArray(_, matrixArray, length): {buffers: {matrixArray: length}, as: setUniformArray}
  sf::Shader::setUniformArray(_, const sf::Glsl::Vec2*, _): {as: setUniformVec2Array}
  sf::Shader::setUniformArray(_, const sf::Glsl::Vec3*, _): {as: setUniformVec3Array}
  sf::Shader::setUniformArray(_, const sf::Glsl::Vec4*, _): {as: setUniformVec4Array}
  sf::Shader::setUniformArray(_, const sf::Glsl::Mat3*, _): {as: setUniformMat3Array}
  sf::Shader::setUniformArray(_, const sf::Glsl::Mat4*, _): {as: setUniformMat4Array}

  # Audio
  sf::{AudioResource,SoundFileFactory,SoundFileReader,SoundFileWriter}:
    {exclude: it serves file formats written in C++; scripts use InputSoundFile and OutputSoundFile}
  sf::SoundStream::Chunk: {exclude: it is a view of native samples}
  sf::{Sound,SoundStream}: {size: lua_sf::sourceBytes(self)}
  sf::SoundBufferRecorder: {size: lua_sf::handleBytes(self) + 2 * self.getBuffer().getSampleCount() * sizeof(std::int16_t)}
  sf::SoundBuffer: {size: self.getSampleCount() * sizeof(std::int16_t)}
  sf::SoundBuffer::*(samples, sampleCount, ...): {buffers: {samples: sampleCount}, rounds: true}
  sf::SoundBuffer::getSamples: {count: self.getSampleCount()}
  sf::InputSoundFile::read: {fills: {samples: maxCount}, count: result}
  sf::InputSoundFile::close: {releases: source}
  sf::OutputSoundFile::write: {buffers: {samples: count}, rounds: true}

  # Network
  sf::SocketHandle: {exclude: no public function takes or gives one}
  sf::operator{<<,>>}(stream, address): {exclude: it is for C++ streams}
  sf::IpAddress: {text: self.toString()}
  sf::IpAddress::operator<<(stream, address): {exclude: it is for C++ streams}
  sf::{TcpSocket::connect,*Socket::send,*Socket::receive,TcpListener::accept,SocketSelector::wait}: {waits: true}
  sf::TcpListener::accept: {out: socket}
  sf::{Tcp,Udp}Socket::receive(packet, ...): {out: packet}
  sf::{Tcp,Udp}Socket::receive(data, size, received, ...): {fills: {data: size}, count: received}
  sf::{Tcp,Udp}Socket::send(data, size, ...): {buffers: {data: size}}
  sf::TcpSocket::send(data, size): {exclude: the overload that also returns the count does the same}
  sf::TcpSocket::setupTlsClient(_, std::string_view): {prefer: true}
  sf::TcpSocket::setupTlsServer(std::string_view, ...): {prefer: true}
  sf::TcpSocket::setupTls*(_, certificateChainData, certificateChainSize): {buffers: {certificateChainData: certificateChainSize}}
  sf::TcpSocket::setupTlsServer(const std::byte*, ...):
    buffers:
      certificateChainData: certificateChainSize
      privateKeyData: privateKeySize
      privateKeyPasswordData: privateKeyPasswordSize
  sf::SocketSelector::add: {retains: {socket: "{socket}"}}
  sf::SocketSelector::remove: {releases: "{socket}"}
  sf::SocketSelector::clear: {releases: "*"}
  sf::Sftp::{getAttributes,getDirectoryListing}: {after: lua_sf::correctTimes(*result);}

  # A request has no getters for a `size` rule, so each setter reports its memory to the garbage collector.
  sf::Http::Request::Request(uri, method, body):
    after:
      - lua_glue::holdsAtLeast(call, result, ":uri", uri.size());
      - lua_glue::holdsAtLeast(call, result, ":body", body.size());
  sf::Http::Request::setUri: {after: 'lua_glue::holdsAtLeast(call, &self, ":uri", uri.size());'}
  sf::Http::Request::setBody: {after: 'lua_glue::holdsAtLeast(call, &self, ":body", body.size());'}
  sf::Http::Request::setField: {after: "lua_glue::holdsAtLeast(call, &self, field, field.size() + value.size());"}
  sf::Http::Response: {size: self.getBody().size()}
  sf::{Ftp::Response,Sftp::Result}: {size: self.getMessage().size()}
  sf::Ftp::ListingResponse: {size: lua_sf::listingBytes(self.getListing())}
  sf::Sftp::ListingResult: {size: self.getListing().size() * 2 * sizeof(sf::Sftp::Attributes)}

  sf::Packet: {size: self.getDataSize()}
  sf::TcpSocket::receive(packet): {after: "lua_glue::holdsAtLeast(call, &self, packet.getDataSize());"}
  sf::Packet::append: {buffers: {data: sizeInBytes}}
  sf::Packet::getData: {count: self.getDataSize()}
  sf::Packet::operator bool: {as: isValid}
  sf::Packet::operator{<<,>>}({char*,wchar_t*,const char*,const wchar_t*}): {exclude: the string overloads write and read the same bytes}
  sf::Packet::operator>>: {valid: self}
  sf::Packet::operator<<(bool): {as: [writeBool, __shl]}
  sf::Packet::operator>>(bool): {as: readBool}
  sf::Packet::operator<<(std::int8_t): {as: writeInt8}
  sf::Packet::operator>>(std::int8_t): {as: readInt8}
  sf::Packet::operator<<(std::uint8_t): {as: writeUInt8}
  sf::Packet::operator>>(std::uint8_t): {as: readUInt8}
  sf::Packet::operator<<(std::int16_t): {as: writeInt16}
  sf::Packet::operator>>(std::int16_t): {as: readInt16}
  sf::Packet::operator<<(std::uint16_t): {as: writeUInt16}
  sf::Packet::operator>>(std::uint16_t): {as: readUInt16}
  sf::Packet::operator<<(std::int32_t): {as: [writeInt32, __shl]}
  sf::Packet::operator>>(std::int32_t): {as: readInt32}
  sf::Packet::operator<<(std::uint32_t): {as: writeUInt32}
  sf::Packet::operator>>(std::uint32_t): {as: readUInt32}
  sf::Packet::operator<<(std::int64_t): {as: writeInt64}
  sf::Packet::operator>>(std::int64_t): {as: readInt64}
  sf::Packet::operator<<(std::uint64_t): {as: writeUInt64}
  sf::Packet::operator>>(std::uint64_t): {as: readUInt64}
  sf::Packet::operator<<(float): {as: writeFloat}
  sf::Packet::operator>>(float): {as: readFloat}
  sf::Packet::operator<<(double): {as: writeDouble}
  sf::Packet::operator>>(double): {as: readDouble}
  sf::Packet::operator<<(std::string): {as: [writeString, __shl]}
  sf::Packet::operator>>(std::string): {as: readString}
  sf::Packet::operator<<(std::wstring): {as: writeWideString}
  sf::Packet::operator>>(std::wstring): {as: readWideString}
  sf::Packet::operator<<(sf::String): {as: writeSfString}
  sf::Packet::operator>>(sf::String): {as: readSfString}
