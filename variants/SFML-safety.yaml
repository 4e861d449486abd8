# SFML's preconditions, both those that it asserts and those that it only assumes. The lua_sf:: functions are documented
# in runtime/LuaSF/include/LuaSF/Checks/. docs/safety.md lists the resulting limits for scripts.

# lua_sf::requireSettings checks these fields only if they exist, so a fork that drops them must be reported.
expects: [sf::ContextSettings::majorVersion, sf::ContextSettings::minorVersion]

rules:
  # Vectors and rectangles
  sf::Vector{2,3}<{int,unsigned int,float}>::operator/: {requires: {right != 0: a divisor that is not zero}}
  sf::Vector{2,3}<{int,unsigned int,float}>::componentWiseDiv:
    requires: {lua_sf::hasNoZero(rhs): a divisor with no zero in it}
  sf::Vector{2,3}<float>::normalized: {requires: {self.lengthSquared() != 0: a vector that is not zero}}
  sf::Vector2<float>::{angle,angleTo}: {requires: {self != sf::Vector2f(): a vector that is not zero}}
  sf::Vector2<float>::angleTo: {requires: {rhs != sf::Vector2f(): a target that is not zero}}
  sf::Vector2<float>::projectedOnto: {requires: {axis != sf::Vector2f(): an axis that is not zero}}

  sf::Vector2<int>::operator-(right): {requires: {lua_sf::fits(-lua_sf::checked(right)): &int a result that fits in 32 bits}}
  sf::Vector3<int>::operator-(left): {requires: {lua_sf::fits(-lua_sf::checked(left)): *int}}
  sf::Vector{2,3}<int>::operator+: {requires: {lua_sf::fits(lua_sf::checked(left) + lua_sf::checked(right)): *int}}
  sf::Vector{2,3}<int>::operator-(_, _): {requires: {lua_sf::fits(lua_sf::checked(left) - lua_sf::checked(right)): *int}}
  sf::Vector{2,3}<int>::operator*: {requires: {lua_sf::fits(lua_sf::checked(left) * lua_sf::checked(right)): *int}}
  sf::Vector{2,3}<int>::operator/: {requires: {lua_sf::fits(lua_sf::checked(left) / lua_sf::checked(right)): *int}}
  sf::Vector{2,3}<int>::lengthSquared: {requires: {lua_sf::fits(lua_sf::checked(self).lengthSquared()): *int}}
  sf::Vector2<int>::perpendicular: {requires: {lua_sf::fits(lua_sf::checked(self).perpendicular()): *int}}
  sf::Vector{2,3}<int>::dot: {requires: {lua_sf::fits(lua_sf::checked(self).dot(lua_sf::checked(rhs))): *int}}
  sf::Vector{2,3}<int>::cross: {requires: {lua_sf::fits(lua_sf::checked(self).cross(lua_sf::checked(rhs))): *int}}
  sf::Vector{2,3}<int>::componentWiseMul:
    requires: {lua_sf::fits(lua_sf::checked(self).componentWiseMul(lua_sf::checked(rhs))): *int}
  sf::Vector{2,3}<int>::componentWiseDiv:
    requires: {lua_sf::fits(lua_sf::checked(self).componentWiseDiv(lua_sf::checked(rhs))): *int}

  sf::Rect<int>::{contains,findIntersection}: {requires: {lua_sf::cornerFits(self): &corners corners that fit in 32 bits}}
  sf::Rect<int>::findIntersection:
    requires: {lua_sf::cornerFits(rectangle): *corners, "lua_sf::overlapFits(self, rectangle)": *int}
  sf::Rect<int>::getCenter: {requires: {lua_sf::fits(lua_sf::checked(self.position) + lua_sf::checked(self.size / 2)): *int}}

  # Angles and times
  sf::{Angle,Time}::operator/(_, {float,std::int64_t}): {requires: {right != 0: &divisor a divisor that is not zero}}
  sf::Angle::operator/(_, sf::Angle): {requires: {right != sf::Angle::Zero: *divisor}}
  sf::Angle::operator%: {requires: {right > sf::Angle::Zero: a positive divisor}}
  sf::Angle::operator%(left, right): {requires: {"lua_sf::wraps(left, right)": &turns a finite angle of under 2 billion turns}}
  sf::Angle::wrap*: {requires: {lua_sf::wraps(self): *turns}}
  sf::{Transformable,View}::{setRotation,rotate}: {requires: {lua_sf::wraps(angle): *turns}}

  sf::seconds: {requires: {lua_sf::fitsTime(amount): &time a finite time of under 290000 years}}
  sf::Time::operator{/,%}(_, sf::Time): {requires: {right != sf::Time::Zero: *divisor}}
  sf::Time::operator-(right): {requires: {"lua_sf::differenceFits(sf::Time::Zero, right)": *time}}
  sf::Time::operator+: {requires: {"lua_sf::sumFits(left, right)": *time}}
  sf::Time::operator-(_, _): {requires: {"lua_sf::differenceFits(left, right)": *time}}
  sf::Time::operator*(_, float): {requires: {lua_sf::fitsTime(left.asSeconds() * right): *time}}
  sf::Time::operator*(float, _): {requires: {lua_sf::fitsTime(left * right.asSeconds()): *time}}
  sf::Time::operator*(_, std::int64_t): {requires: {"lua_sf::productFits(left, right)": *time}}
  sf::Time::operator*(std::int64_t, _): {requires: {"lua_sf::productFits(right, left)": *time}}
  sf::Time::operator/(_, float): {requires: {lua_sf::fitsTime(left.asSeconds() / right): *time}}
  sf::Time::operator/(_, std::int64_t): {requires: {"lua_sf::quotientFits(left, right)": *time}}
  sf::Time::operator%: {requires: {"lua_sf::quotientFits(left, right.asMicroseconds())": *time}}

  # Functions that open a file or a socket
  sf::{Image,Texture,Font,Shader,SoundBuffer,Music,InputSoundFile,OutputSoundFile,FileInputStream}::*(std::filesystem::path, ...):
    &opens {checks: lua_sf::reclaimDescriptors(call), runs_callbacks: true}
  sf::{TcpSocket::connect,TcpListener::listen,TcpListener::accept,UdpSocket::bind,UdpSocket::UdpSocket}: *opens
  sf::{TcpListener::listen,UdpSocket::bind}: {checks: "lua_sf::reclaimPort(call, port)"}
  sf::{Ftp::connect,Ftp::download,Ftp::upload,Ftp::getDirectoryListing,Sftp::connect,Http::sendRequest}: *opens
  sf::SocketSelector::SocketSelector: {checks: lua_sf::requireDescriptors(call), runs_callbacks: true}

  # Functions that use the display or create an OpenGL context
  sf::{Window::Window,RenderWindow::RenderWindow,WindowBase::create,Window::create}:
    {checks: &display lua_sf::requireDisplay()}
  sf::Context::{Context,isExtensionAvailable}: {checks: *display}
  sf::WindowBase::WindowBase(_, ...): {checks: *display}
  sf::{Cursor::Cursor,Cursor::create*,Clipboard::*,Keyboard::*,Mouse::*}(...): {checks: *display}
  sf::VideoMode::{getDesktopMode,getFullscreenModes,isValid}: {checks: *display}
  sf::Texture::{Texture,bind,getMaximumSize}: {checks: *display}
  sf::RenderTexture::{RenderTexture,getMaximumAntiAliasingLevel}: {checks: *display}
  sf::Shader::{Shader,bind,isAvailable,isGeometryAvailable}: {checks: *display}
  sf::VertexBuffer::{VertexBuffer,bind,isAvailable}: {checks: *display}
  sf::Font::{getGlyph,getGlyphById,getKerning,getTexture}: {checks: *display}
  sf::RenderTarget::{clear*,draw,setActive,*GLStates}: {checks: *display}
  sf::{Window::setActive,Window::display,Window::close,Window::setVerticalSyncEnabled,Context::setActive}: {checks: *display}
  sf::WindowBase::close: {checks: lua_sf::requireGraphicsThread()}
  sf::RenderTexture::{resize,display}: {checks: *display}
  sf::Texture::update(window, ...): {checks: *display}
  sf::{Window::Window,RenderWindow::RenderWindow,Context::Context,Texture::Texture,RenderTexture::RenderTexture}:
    &startsOpenGl {checks: lua_sf::requireOpenGlFiles(call), runs_callbacks: true}
  sf::{Shader::Shader,VertexBuffer::VertexBuffer}: *startsOpenGl
  sf::{Texture,Shader,VertexBuffer,RenderTexture,Context}::{bind,getMaximum*,is*Available}: &mayStartOpenGl
    {checks: lua_sf::requireOpenGlFiles()}
  sf::Font::{getGlyph,getGlyphById,getKerning,getTexture}: *mayStartOpenGl

  # Windows
  sf::*Window*::*(mode, title, ...): {checks: [lua_sf::requireVideoMode(mode), lua_sf::requireTitle(title)]}
  sf::*Window*::*(..., state, ...): {checks: lua_sf::requireState(state)}
  sf::{*Window*,Context}::*(..., settings, ...): {checks: lua_sf::requireSettings(settings)}
  sf::{WindowBase::setSize,Context::Context}(..., size): {checks: lua_sf::requireWindowSize(size)}
  sf::WindowBase::setTitle: {checks: lua_sf::requireTitle(title)}
  sf::WindowBase::setIcon(size, pixels): {checks: lua_sf::requireIconSize(size)}
  sf::RenderWindow::setIcon(icon): {checks: lua_sf::requireIconSize(icon.getSize())}
  sf::Cursor::*(pixels, size, hotspot): {checks: "lua_sf::requireCursor(size, hotspot)"}
  sf::WindowBase::waitEvent: {requires: {lua_sf::fitsClock(timeout): a timeout of under 290 years}}
  # The first `before` clears the stored limit. It is the only one that runs if the script omits the argument.
  sf::WindowBase::setMinimumSize:
    checks: lua_sf::requireSizeLimits({minimumSize, lua_sf::sizeLimitsOf(call, self).maximum})
    before: ["lua_sf::trackMinimumSize(call, self, {});", "lua_sf::trackMinimumSize(call, self, minimumSize);"]
  sf::WindowBase::setMaximumSize:
    checks: lua_sf::requireSizeLimits({lua_sf::sizeLimitsOf(call, self).minimum, maximumSize})
    before: ["lua_sf::trackMaximumSize(call, self, {});", "lua_sf::trackMaximumSize(call, self, maximumSize);"]

  sf::WindowBase::getNativeHandle: {checks: "lua_sf::lendHandle(call, self)"}
  sf::*Window*::*(handle, ...): {checks: lua_sf::requireOpenHandle(handle.getHandle())}
  sf::{WindowBase,Window}::{create,close}: {before: "lua_sf::forgetWindow(call, self);"}
  sf::{WindowBase,Window}::create: {through: lua_sf::createWindow}
  sf::{WindowBase,Window}::create(handle, ...):
    requires: {"!lua_sf::closesWith(handle.getHandle(), self)": the handle of another window}
    after: lua_sf::becomeGuest(call, self, handle.getHandle());
  sf::{WindowBase::WindowBase,Window::Window,RenderWindow::RenderWindow}(handle, ...):
    after: lua_sf::becomeGuest(call, *result, handle.getHandle());
  sf::Context::getActiveContext: {call: lua_sf::activeContext(call)}

  sf::Joystick::*(joystick, ...): {checks: "lua_glue::requireIndex(joystick, sf::Joystick::Count)"}
  sf::Joystick::isButtonPressed: {checks: "lua_glue::requireIndex(button, sf::Joystick::ButtonCount)"}
  sf::Keyboard::isKeyPressed(key): {call: "key != sf::Keyboard::Key::Unknown && sf::Keyboard::isKeyPressed(key)"}

  # Images and textures
  sf::Image::{Image,resize}(sf::Vector2u, ...): {checks: lua_sf::requireImageSize(size)}
  sf::Image::{get,set}Pixel:
    requires: {coords.x < self.getSize().x && coords.y < self.getSize().y: a pixel inside the image}
  sf::Image::copy: {through: lua_sf::copyImage}
  sf::Texture::Texture(..., area): {through: lua_sf::makeTexture}
  sf::Texture::loadFrom*: {through: lua_sf::loadTexture}
  sf::Texture::copyToImage: {checks: lua_sf::requireImageSize(self.getSize())}
  sf::Texture::update(pixels, size, dest): {checks: "lua_sf::requireInside(self, size, dest)"}
  sf::Texture::update(texture): {checks: "lua_sf::requireInside(self, texture.getSize())"}
  sf::Texture::update(texture, dest): {checks: "lua_sf::requireInside(self, texture.getSize(), dest)"}
  sf::Texture::update(image): {checks: "lua_sf::requireInside(self, image.getSize())"}
  sf::Texture::update(image, dest): {checks: "lua_sf::requireInside(self, image.getSize(), dest)"}
  sf::Texture::update(window): {checks: "lua_sf::requireInside(self, window.getSize())"}
  sf::Texture::update(window, dest): {checks: "lua_sf::requireInside(self, window.getSize(), dest)"}

  # Drawing
  sf::RenderTexture::resize: {through: lua_sf::resizeRenderTexture}
  sf::RenderTexture::RenderTexture(size, ...): {through: lua_sf::makeRenderTexture}
  sf::RenderTarget::isSrgb: {checks: "lua_sf::requireCreated(call, self)"}
  sf::RenderTarget::draw: {checks: lua_sf::unbindVertexBuffer(self), before: lua_sf::prepareContext(self);}
  sf::RenderTarget::draw(..., states): {after: lua_sf::noteDrawWith(states.shader);}
  sf::Shader::bind: {after: lua_sf::noteBound();}
  sf::Shader::Shader(_, _, ...): {after: ["lua_sf::watchShader(call, *result);", lua_sf::noteLoaded(*result);]}
  sf::Shader::loadFrom*: {before: "lua_sf::watchShader(call, self);", through: lua_sf::loadShader}
  sf::RenderTarget::{clear*,*GLStates}: {before: lua_sf::followContext(self);}
  sf::RenderTexture::display: {before: lua_sf::bindFrameBuffer(self);}
  sf::RenderTarget::draw(drawable, states): {checks: "lua_sf::requireDrawable(call, drawable)"}
  sf::RenderTarget::popGLStates: {through: lua_sf::popGLStates}
  sf::RenderTarget::mapPixelToCoords(point): {checks: "lua_sf::requireVisible(self, self.getView())"}
  sf::RenderTarget::mapPixelToCoords(point, view): {checks: "lua_sf::requireVisible(self, view)"}
  sf::RenderTarget::mapCoordsToPixel: {through: lua_sf::mapCoordsToPixel}
  sf::View::setViewport: {checks: lua_sf::requireViewport(viewport)}
  sf::View::setScissor: {checks: lua_sf::requireScissor(scissor)}

  sf::{VertexArray::*,VertexBuffer::create}(..., vertexCount): {checks: lua_sf::requireVertexCount(vertexCount)}
  sf::VertexArray::clear: {before: "lua_glue::resizesContainer(call, &self, self.getVertexCount(), 0);"}
  sf::VertexArray::resize: {before: "lua_glue::resizesContainer(call, &self, self.getVertexCount(), vertexCount);"}
  sf::VertexBuffer::update(vertexBuffer): {requires: {"&vertexBuffer != &self": another buffer than itself}}
  sf::VertexBuffer::bind: {through: lua_sf::bindVertexBuffer}
  sf::{Circle,Convex}Shape::*(..., pointCount): {checks: lua_sf::requireVertexCount(pointCount)}
  sf::{Circle,Convex}Shape::setPointCount: {checks: lua_sf::requireVertexCount(count)}
  sf::{Shape::getPoint,ConvexShape::setPoint}: {checks: "lua_glue::requireIndex(index, self.getPointCount())"}
  sf::Shape::getGeometricCenter:
    requires: {self.getPointCount() > 0: a shape that has points}
    fallback: lua_sf::FrozenShape(*this).getGeometricCenter
  sf::Shape::setMiterLimit: {requires: {miterLimit >= 1: a limit of at least 1}}

  # Text
  sf::Font::openFrom*: {before: lua_sf::closeFont(self);}
  sf::{Font,Text}::*(..., characterSize, ...): {checks: lua_sf::requireCharacterSize(characterSize)}
  sf::Font::*(..., outlineThickness): {checks: lua_sf::requireOutline(outlineThickness)}
  sf::Text::setCharacterSize: {checks: lua_sf::requireCharacterSize(size)}
  sf::Text::setOutlineThickness: {checks: lua_sf::requireOutline(thickness)}
  sf::Text::{findCharacterPos,getShapedGlyphs,getLocalBounds,getGlobalBounds}: {checks: "lua_sf::requireLayout(call, self)"}
  sf::Text::findCharacterPos: {checks: "lua_sf::requireCharacter(self, index)"}

  # Audio
  sf::SoundBuffer::*(samples, ...):
    checks: [lua_sf::requireSampleRate(sampleRate), lua_sf::requireChannelCount(channelCount)]
  sf::SoundBuffer::loadFrom*: {before: "lua_sf::stopSounds(call, self);"}
  sf::SoundBuffer::saveToFile: {checks: "lua_sf::requireWholeFrames(self.getSampleCount(), self.getChannelCount())"}
  sf::SoundSource::setPitch: {requires: {pitch <= 100: a pitch of at most 100}}
  sf::{SoundSource,Listener}::setPosition: {checks: lua_sf::requireFinite(position)}
  sf::{SoundSource,Listener}::setVelocity: {checks: lua_sf::requireFinite(velocity)}
  sf::Listener::setVelocity: {through: lua_sf::setListenerVelocity}
  sf::SoundSource::setVelocity: {call: "lua_sf::setVelocity(call, self, velocity)"}
  sf::SoundSource::setDopplerFactor: {call: "lua_sf::setDopplerFactor(call, self, factor)"}
  sf::SoundSource::getDopplerFactor: {call: "lua_sf::getDopplerFactor(call, self)"}
  sf::{Sound::Sound,Music::Music,SoundStream::SoundStream}: {before: const auto device = lua_sf::openPlaybackDevice();}
  sf::PlaybackDevice::setDevice: {call: "lua_sf::setDevice(call, name)", runs_callbacks: true}
  sf::PlaybackDevice::setDeviceToDefault: {call: lua_sf::setDeviceToDefault(call), runs_callbacks: true}
  sf::PlaybackDevice::setDeviceToNull: {through: lua_sf::setDeviceToNull}
  sf::SoundSource::play: {call: "lua_sf::play(call, self)"}
  sf::SoundSource::stop: {call: "lua_sf::stop(call, self)"}
  sf::{Sound,SoundStream}::setPlayingOffset: {through: lua_sf::setPlayingOffset, after: "lua_sf::keepOffset(call, self);"}
  sf::SoundStream::initialize: {checks: lua_sf::requireSampleRate(sampleRate)}
  sf::Music::setLoopPoints: {through: lua_sf::setLoopPoints}
  sf::Music::openFrom*: {before: lua_sf::closeMusic(self);}

  sf::SoundRecorder::start:
    checks: lua_sf::requireSampleRate(sampleRate)
    before: lua_sf::stopSounds(call, self);
    after: lua_sf::rejoinRecordedSounds(call, self);
  sf::SoundRecorder::setChannelCount: {before: "lua_sf::stopIfChannelCountChanges(self, channelCount);"}

  sf::InputSoundFile::{seek,read}: {requires: {self.getChannelCount() > 0: a file that is open}}
  sf::InputSoundFile::seek(timeOffset): {through: lua_sf::seek}
  sf::OutputSoundFile::*(filename, ...): {checks: "lua_sf::requireFileFormat(sampleRate, channelCount, channelMap)"}
  sf::OutputSoundFile::OutputSoundFile(filename, ...): {after: "lua_sf::trackChannelCount(call, *result, true, channelCount);"}
  sf::OutputSoundFile::{openFromFile,close}: {before: "lua_sf::trackChannelCount(call, self, false, 0);"}
  sf::OutputSoundFile::openFromFile: {after: "lua_sf::trackChannelCount(call, self, result, channelCount);"}
  sf::OutputSoundFile::write: {checks: "lua_sf::requireWholeFrames(samples.size(), lua_sf::channelCountOf(call, self))"}

  # Network
  sf::IpAddress::toInteger: {requires: {self.isV4(): an IPv4 address}}
  sf::IpAddress::toBytes: {requires: {self.isV6(): an IPv6 address}}
  sf::Dns::*(hostname, ...): {checks: lua_sf::requireHostname(hostname)}
  sf::Packet::clear: {through: lua_sf::clearPacket}

  "{sf::SocketSelector::add,lua_sf::extensions::add}": {after: "lua_sf::trackAddedSocket(call, self, socket, result);"}
  sf::SocketSelector::SocketSelector(copy): {after: "lua_sf::trackCopiedSelector(call, *result, copy);"}
  sf::SocketSelector::remove: {call: "lua_sf::removeSocket(call, self, socket)"}
  sf::SocketSelector::clear: {before: "lua_sf::markStale(call, self);"}
  sf::SocketSelector::isReady: {through: lua_sf::isReady, passes: {socket: "call, socket"}}
  sf::SocketSelector::wait: {checks: "lua_sf::refresh(call, self)"}
  sf::SocketSelector::dispatchReadyCallbacks: {checks: "lua_sf::refreshEvents(call, self)"}

  sf::TcpSocket::setupTls*(..., certificateChainSize, ...): {requires: {certificateChainData.size() > 0: a certificate}}
  sf::TcpSocket::setupTlsServer(..., privateKeySize, ...): {requires: {privateKeyData.size() > 0: a private key}}
  sf::TcpSocket::setupTls*: {after: "lua_sf::trackHandshake(call, self, result);"}
  sf::TcpSocket::{connect,disconnect}: {before: "lua_sf::forgetHandshake(call, self);"}
  sf::TcpSocket::{send,receive}: {requires: {"!lua_sf::isShakingHands(call, self)": a TLS handshake that is complete}}

  sf::Sftp::{login,resolvePath,getDirectoryListing,getAttributes,*Directory,rename,deleteFile,download,upload}:
    requires: {self.getSessionInfo().has_value(): a session that is connected}
  sf::Sftp::login(_, _, publicKeyLength, _, privateKeyLength, ...):
    requires:
      publicKeyLength <= std::strlen(publicKeyData): a publicKeyLength within the key
      privateKeyLength <= std::strlen(privateKeyData): a privateKeyLength within the key
