// The buffer pool that minrpc_server.h expects. The server asks for one buffer for each packet,
// so this keeps a list of blocks and gives them all back between packets.
#ifndef STUBGEN_MINRPC_ARENA_H_
#define STUBGEN_MINRPC_ARENA_H_

#include <cstddef>
#include <cstdlib>

namespace tvm::support {

// The start of a block. The server's allocator fills in `size` and `offset`.
struct alignas(std::max_align_t) ArenaPageHeader {
  ArenaPageHeader* older;
  std::size_t size;
  std::size_t offset;
};

template <typename Allocator>
class GenericArena {
 public:
  explicit GenericArena(Allocator allocator) : allocator_(allocator) {}
  GenericArena(const GenericArena&) = delete;
  GenericArena& operator=(const GenericArena&) = delete;
  ~GenericArena() { FreeAll(); }

  template <typename T>
  T* allocate_(std::size_t count) {
    ArenaPageHeader* block = allocator_.allocate(sizeof(ArenaPageHeader) + count * sizeof(T));
    block->older = newest_;
    newest_ = block;
    return reinterpret_cast<T*>(block + 1);
  }

  void RecycleAll() { FreeAll(); }

  void FreeAll() {
    while (ArenaPageHeader* block = newest_) {
      newest_ = block->older;
      allocator_.deallocate(block);
    }
  }

 private:
  Allocator allocator_;
  ArenaPageHeader* newest_ = nullptr;
};

}  // namespace tvm::support

#endif  // STUBGEN_MINRPC_ARENA_H_
